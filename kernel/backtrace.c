// SPDX-License-Identifier: GPL-2.0
#include "backtrace.h"

#include <linux/sched/task_stack.h>

#include "arch.h"

u32 op_backtrace_max_bytes(const struct op_backtrace *backtrace)
{
	/* Each half has its own address, and one caller more than is kept to tell if it was cut. */
	u32 words = 2 * (backtrace->depth + 2) + OPROFILE_MAX_REGISTERS;

	return backtrace->depth ? words * sizeof(u64) + backtrace->stack_limit : 0;
}

/* NULL for a task that never runs in user mode, or no longer can. */
static struct pt_regs *user_registers(const struct op_backtrace *backtrace, struct pt_regs *regs)
{
	if (user_mode(regs))
		return regs;
	if (current->flags & (PF_KTHREAD | PF_IO_WORKER))
		return NULL;
	if (!current->mm) {
		this_cpu_inc(backtrace->stats->of[OP_STAT_NO_MM]);
		return NULL;
	}
	return task_pt_regs(current);
}

static bool read_frame(unsigned long address, bool compat, u64 *pair)
{
	u32 narrow[2];

	if (!compat)
		return op_arch_read_user(pair, address, 2 * sizeof(u64));
	if (!op_arch_read_user(narrow, address, sizeof(narrow)))
		return false;
	pair[0] = narrow[0];
	pair[1] = narrow[1];
	return true;
}

static unsigned int user_callers(const struct op_backtrace *backtrace, struct pt_regs *user,
				 u64 *callers, unsigned int limit)
{
	unsigned long frame = op_arch_frame_pointer(user);
	unsigned int count = 0;
	u64 pair[2];

	while (frame && count < limit) {
		if (frame % 4 || !read_frame(frame, op_arch_is_compat(user), pair)) {
			this_cpu_inc(backtrace->stats->of[OP_STAT_BACKTRACE_UNREADABLE]);
			break;
		}
		callers[count++] = op_arch_return_address(pair[1]);
		/* Stacks grow down, so a chain that does not lead up is none. */
		frame = pair[0] > frame ? pair[0] : 0;
	}
	return count;
}

/* Returns how many frames are kept, of a half that has `callers` and its own address. */
static unsigned int keep_frames(const struct op_backtrace *backtrace, unsigned int callers,
				struct oprofile_sample *sample, u16 cut_flag)
{
	if (callers > backtrace->depth)
		sample->record.flags |= cut_flag;
	return 1 + min(callers, backtrace->depth);
}

/*
 * The main thread's frames end where its arguments begin, and another thread's below its own
 * variables. Finding the mapping's end would need a lock.
 */
static unsigned long used_stack_bytes(unsigned long sp, unsigned long limit)
{
	unsigned long to_arguments = current->mm->start_stack - sp;
	unsigned long to_variables = op_arch_thread_pointer() - sp;

	return round_down(min3(limit, to_arguments, to_variables), 8);
}

static u32 copy_stack(u8 *to, unsigned long sp, unsigned long limit)
{
	unsigned long wanted = used_stack_bytes(sp, limit), done, part;

	for (done = 0; done < wanted; done += part) {
		part = min(wanted - done, PAGE_SIZE - offset_in_page(sp + done));
		if (!op_arch_read_user(to + done, sp + done, part))
			break;
	}
	return round_down(done, 8);
}

static u64 *append_user_half(const struct op_backtrace *backtrace, struct pt_regs *user,
			     struct oprofile_sample *sample, u64 *words)
{
	unsigned int callers = user_callers(backtrace, user, words + 1, backtrace->depth + 1);

	words[0] = instruction_pointer(user);
	sample->user_frames = keep_frames(backtrace, callers, sample, OPROFILE_SAMPLE_USER_CUT);
	words += sample->user_frames;
	if (op_arch_is_compat(user))
		sample->record.flags |= OPROFILE_SAMPLE_COMPAT;
	else if (backtrace->stack_limit && current->mm)
		sample->registers = op_arch_user_registers(user, words);
	words += sample->registers;
	if (sample->registers)
		sample->stack_bytes =
			copy_stack((u8 *)words, user_stack_pointer(user), backtrace->stack_limit);
	return words + sample->stack_bytes / sizeof(u64);
}

void op_backtrace_append(const struct op_backtrace *backtrace, struct pt_regs *regs,
			 struct oprofile_sample *sample, u64 *words, unsigned long *scratch)
{
	struct pt_regs *user = user_registers(backtrace, regs);
	u64 *end = words;

	if (!user_mode(regs)) {
		unsigned int callers =
			op_arch_kernel_callers(regs, words + 1, backtrace->depth + 1, scratch);

		words[0] = instruction_pointer(regs);
		sample->kernel_frames =
			keep_frames(backtrace, callers, sample, OPROFILE_SAMPLE_KERNEL_CUT);
		end += sample->kernel_frames;
	}
	if (user)
		end = append_user_half(backtrace, user, sample, end);
	if (sample->record.flags & (OPROFILE_SAMPLE_KERNEL_CUT | OPROFILE_SAMPLE_USER_CUT))
		this_cpu_inc(backtrace->stats->of[OP_STAT_BACKTRACE_CUT]);
	sample->record.size += (end - words) * sizeof(u64);
}
