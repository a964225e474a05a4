/* How to get from an address to its caller: worked out through libdw once, and then looked up. */
#ifndef DAEMON_UNWIND_RULES_H
#define DAEMON_UNWIND_RULES_H

#include "daemon/arch/arch.h"
#include "libimage/cfi.h"
#include "libop/base/index.h"

enum rule_kind {
	RULE_NONE,
	RULE_SIMPLE,
	RULE_COMPLEX,
	RULE_ROOT,
	RULE_STUB,
	RULE_NEAR_ENTRY,  /* none: the entry point's code, or a function right behind it */
	RULE_SYSTEM_CALL, /* none, but they end just before */
};

/* Positions in `saved_at`, as in an architecture's list of preserved registers. */
#define SAVED_FP 0
#define SAVED_RETURN_ADDRESS 1

struct rule {
	uint64_t offset;
	uint8_t kind;
	bool is_signal_frame;
	uint8_t cfa_register;
	int32_t cfa_offset;
	union {
		int16_t saved_at[ARCH_MAX_PRESERVED]; /* from the CFA; 0: the register is unchanged
						       */
		Dwarf_Frame *complex;
	};
};

struct rule_table {
	struct image_cfi cfi;
	VEC(struct rule) rules;
	struct op_index index;
	bool was_used; /* for whoever drops idle tables */
};

/* Takes over `file`, which may be NULL. */
struct rule_table *rule_table_new(struct image_file *file, const char *path);
void rule_table_free(struct rule_table *table);

/* It is valid until the next call. */
const struct rule *rule_table_find(struct rule_table *table, const struct arch *arch,
				   uint64_t file_off);

#endif
