// SPDX-License-Identifier: GPL-2.0
#include "arch.h"

#include <asm/unwind.h>
#include <linux/uaccess.h>

const char *op_arch_cpu_type(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL ? "i386/arch_perfmon"
							    : "x86-64/generic";
}

/* AMD's event codes have 12 bits, of which the top four lie apart. */
u64 op_arch_raw_config(const struct op_counter *counter)
{
	return (counter->event & 0xff) | (counter->event & 0xf00) << 24 |
	       (counter->unit_mask & 0xff) << 8 | counter->extra;
}

bool op_arch_is_restless(u64 event)
{
	return event == 0x3c || event == 0x76 || event == 0xc0;
}

bool op_arch_is_compat(struct pt_regs *user)
{
	return !user_64bit_mode(user);
}

unsigned long op_arch_frame_pointer(struct pt_regs *user)
{
	return user->bp;
}

u64 op_arch_return_address(u64 saved)
{
	return saved;
}

unsigned long op_arch_thread_pointer(void)
{
	return current->thread.fsbase;
}

unsigned int op_arch_user_registers(struct pt_regs *user, u64 *registers)
{
	const u64 by_number[] = { user->ax,  user->dx,	user->cx,  user->bx,  user->si,	 user->di,
				  user->bp,  user->sp,	user->r8,  user->r9,  user->r10, user->r11,
				  user->r12, user->r13, user->r14, user->r15, user->ip };

	memcpy(registers, by_number, sizeof(by_number));
	return ARRAY_SIZE(by_number);
}

/* This one also refuses while the page tables are being switched. */
bool op_arch_read_user(void *to, unsigned long from, size_t size)
{
	return !copy_from_user_nmi(to, (const void __user *)from, size);
}

unsigned int op_arch_kernel_callers(struct pt_regs *regs, u64 *callers, unsigned int limit,
				    unsigned long *scratch)
{
	struct unwind_state state;
	unsigned int count = 0;

	/* A software event makes up its registers, and only their stack pointer is of use. */
	if (regs->flags & X86_EFLAGS_FIXED)
		unwind_start(&state, current, regs, NULL);
	else
		unwind_start(&state, current, NULL, (unsigned long *)regs->sp);

	for (; count < limit && !unwind_done(&state); unwind_next_frame(&state)) {
		callers[count] = unwind_get_return_address(&state);
		if (!callers[count])
			break;
		count++;
	}
	return count;
}
