/*
 * From a sample's registers, stack copy and frame-pointer chain to its user frames. A frame is
 * given only if the step to it can be trusted: a stack is cut rather than guessed.
 */
#ifndef DAEMON_UNWIND_UNWINDER_H
#define DAEMON_UNWIND_UNWINDER_H

#include "daemon/arch/arch.h"
#include "daemon/source/record.h"
#include "daemon/space/address_space.h"

/* For a caller, the offset is that of the last byte of its call. */
struct located_frame {
	struct code *code;
	uint64_t offset;
	const struct mapping *mapping; /* NULL in the kernel */
};

/* Innermost first. */
struct located_stack {
	struct located_frame *frames;
	size_t count;
	size_t limit;
};

struct unwinder {
	const struct arch *arch; /* NULL: only the chain is of use */
	bool rules_only;
	const struct catalog *catalog;
	VEC(struct code *) with_rules; /* each holds a reference */
};

/* Appends to `stack`, and returns whether it has reached the root. */
bool unwind_user(struct unwinder *unwinder, const struct sample *sample,
		 const struct address_space *space, struct located_stack *stack);

/* Drops the rules that have not been used since the last call. */
void unwinder_trim(struct unwinder *unwinder);

void unwinder_free(struct unwinder *unwinder);

#endif
