/* Names for code that processes make at run time, from their perf maps. */
#ifndef DAEMON_JIT_JITS_H
#define DAEMON_JIT_JITS_H

#include "daemon/space/processes.h"
#include "daemon/unwind/unwinder.h"

struct jit_process;

struct jits {
	const struct op_notifier *notifier;
	VEC(struct jit_process *) processes;
};

/*
 * Moves a frame in generated code to the entry that names it. One that has none yet is remembered,
 * since a JVM writes its map only at the end.
 */
void jits_place(struct jits *jits, const struct sample *sample, const struct address_space *space,
		struct located_frame *frame);

/* Adds to `flush` the names that have come late, and lets go of the processes that have gone. */
void jits_catch_up(struct jits *jits, const struct processes *processes, bool is_last,
		   struct db_data *flush);

void jits_free(struct jits *jits);

#endif
