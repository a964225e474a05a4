/* SPDX-License-Identifier: GPL-2.0 */
/* What depends on the architecture. Any other than x86-64 and arm64 gets no user stacks. */
#ifndef OPROFILE_ARCH_H
#define OPROFILE_ARCH_H

#include <linux/perf_event.h>

#include "driver.h"

/* For cpu_type, where there are hardware counters. */
const char *op_arch_cpu_type(void);

/* perf_event's raw config for a counter's event, unit_mask and extra. */
u64 op_arch_raw_config(const struct op_counter *counter);

/* Whether a raw event is cycles or instructions, which never rest. */
bool op_arch_is_restless(u64 event);

/* The rest is safe in an NMI. */

bool op_arch_is_compat(struct pt_regs *user);

/* Where the chain of {caller's frame, return address} pairs starts; 0 if there is none. */
unsigned long op_arch_frame_pointer(struct pt_regs *user);

/* Without pointer authentication. */
u64 op_arch_return_address(u64 saved);

unsigned long op_arch_thread_pointer(void);

/* Stores them by DWARF number, and returns how many. */
unsigned int op_arch_user_registers(struct pt_regs *user, u64 *registers);

/* All or nothing. */
bool op_arch_read_user(void *to, unsigned long from, size_t size);

/* The callers of the interrupted code, innermost first. `scratch` has OP_SCRATCH_FRAMES words. */
unsigned int op_arch_kernel_callers(struct pt_regs *regs, u64 *callers, unsigned int limit,
				    unsigned long *scratch);

/* Room for the frames of the interrupt handler too. */
#define OP_HANDLER_FRAMES 32
#define OP_SCRATCH_FRAMES (OPROFILE_MAX_DEPTH + OP_HANDLER_FRAMES + 1)

#endif
