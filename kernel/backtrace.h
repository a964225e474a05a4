/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks that follow a sample's record. Safe in an NMI. */
#ifndef OPROFILE_BACKTRACE_H
#define OPROFILE_BACKTRACE_H

#include <linux/ptrace.h>

#include "driver.h"

struct op_backtrace {
	unsigned int depth;	  /* callers in each half */
	unsigned int stack_limit; /* bytes; 0: no registers and no copy */
	struct op_stats __percpu *stats;
};

/* The most that op_backtrace_append() adds. */
u32 op_backtrace_max_bytes(const struct op_backtrace *backtrace);

/* Grows the sample. The sizes are built up in `sample`, and the data is written to `words`. */
void op_backtrace_append(const struct op_backtrace *backtrace, struct pt_regs *regs,
			 struct oprofile_sample *sample, u64 *words, unsigned long *scratch);

#endif
