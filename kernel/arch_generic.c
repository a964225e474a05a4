// SPDX-License-Identifier: GPL-2.0
/* arm64, and as much as any other architecture has in common with it. */
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

#include "arch.h"

u64 op_arch_raw_config(const struct op_counter *counter)
{
	return counter->event;
}

/* ARM's architectural numbers. */
bool op_arch_is_restless(u64 event)
{
	return event == 0x08 || event == 0x11 || event == 0xff;
}

bool op_arch_read_user(void *to, unsigned long from, size_t size)
{
	return !copy_from_user_nofault(to, (const void __user *)from, size);
}

/* No unwinder that starts from given registers is exported, so we start here and skip our own. */
unsigned int op_arch_kernel_callers(struct pt_regs *regs, u64 *callers, unsigned int limit,
				    unsigned long *scratch)
{
	unsigned int saved = stack_trace_save(scratch, limit + OP_HANDLER_FRAMES, 0);
	unsigned int at = 0, count = 0;

	while (at < saved && scratch[at] != instruction_pointer(regs))
		at++;
	while (++at < saved && count < limit)
		callers[count++] = scratch[at];
	return count;
}

#ifdef CONFIG_ARM64

const char *op_arch_cpu_type(void)
{
	switch (read_cpuid_id() & MIDR_CPU_MODEL_MASK) {
	case MIDR_CORTEX_A53:
		return "arm/armv8-ca53";
	case MIDR_CORTEX_A57:
		return "arm/armv8-ca57";
	default:
		return "arm/armv8";
	}
}

bool op_arch_is_compat(struct pt_regs *user)
{
	return compat_user_mode(user);
}

/* 32-bit ARM code has no one layout of frames. */
unsigned long op_arch_frame_pointer(struct pt_regs *user)
{
	return compat_user_mode(user) ? 0 : user->regs[29];
}

u64 op_arch_return_address(u64 saved)
{
	return saved & GENMASK_ULL(vabits_actual - 1, 0);
}

unsigned long op_arch_thread_pointer(void)
{
	return read_sysreg(tpidr_el0);
}

unsigned int op_arch_user_registers(struct pt_regs *user, u64 *registers)
{
	memcpy(registers, user->regs, 31 * sizeof(u64));
	registers[31] = user->sp;
	registers[32] = user->pc;
	return 33;
}

#else

const char *op_arch_cpu_type(void)
{
	return IS_ENABLED(CONFIG_ARM) ? "arm/armv7" : "generic";
}

bool op_arch_is_compat(struct pt_regs *user)
{
	return false;
}

unsigned long op_arch_frame_pointer(struct pt_regs *user)
{
	return 0;
}

u64 op_arch_return_address(u64 saved)
{
	return saved;
}

unsigned long op_arch_thread_pointer(void)
{
	return 0;
}

unsigned int op_arch_user_registers(struct pt_regs *user, u64 *registers)
{
	return 0;
}

#endif
