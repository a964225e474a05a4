/* What the unwinder knows of an architecture. Each has a file; adding one takes no other change. */
#ifndef DAEMON_ARCH_ARCH_H
#define DAEMON_ARCH_ARCH_H

#include "daemon/arch/frame.h"

#define ARCH_MAX_PRESERVED 12

/* Code with no unwind rules, of which an architecture may know the ways. */
enum bare_code {
	BARE_STUB,
	BARE_VDSO,
	BARE_SYSTEM_CALL, /* just past the end of a function's rules, where libc's clone has none */
};

enum bare_step {
	BARE_UNKNOWN,
	BARE_STEPPED,
	BARE_ROOT,
};

struct arch {
	/* DWARF numbers. */
	uint8_t sp;
	uint8_t fp;
	uint8_t pc;
	uint8_t return_address;
	uint8_t preserved[ARCH_MAX_PRESERVED]; /* across calls: first fp and the return address */
	uint8_t preserved_count;

	uint64_t address_mask; /* of a saved return address */
	/* Whether a frame pointer's record is always the top of its frame, right below the
	 * caller's. */
	bool record_tops_frame;

	uint64_t perf_mask;
	uint8_t register_count;
	const uint8_t *perf_order; /* DWARF numbers as perf_events delivers them; NULL: in order */

	/* `code` is the extent of the mapping. */
	enum bare_step (*step_bare)(struct frame *frame, enum bare_code kind, uint64_t code_start,
				    uint64_t code_end);
};

extern const struct arch arch_x86_64;
extern const struct arch arch_arm64;

/* NULL if this machine has only the kernel's chain of frame pointers. */
static inline const struct arch *arch_native(void)
{
#if defined(__x86_64__) && defined(__LP64__)
	return &arch_x86_64;
#elif defined(__aarch64__)
	return &arch_arm64;
#else
	return NULL;
#endif
}

#endif
