// SPDX-License-Identifier: GPL-2.0
/* The sampling path. It may run in an NMI: it takes no lock, allocates nothing and never waits. */
#include <linux/sched.h>
#include <linux/timekeeping.h>

#include "session.h"

/* What perf's core leaves in hw.interrupts when it has paused an event. */
#define THROTTLED (~0ULL)

static void lose(struct op_cpu *cpu, enum op_stat reason)
{
	this_cpu_inc(cpu->session->stats->of[reason]);
	WRITE_ONCE(cpu->ring.control->lost, local_inc_return(&cpu->lost));
}

static unsigned int counter_of(const struct op_cpu *cpu, const struct perf_event *event)
{
	unsigned int counter = 0;

	while (counter < OPROFILE_COUNTERS - 1 && cpu->events[counter] != event)
		counter++;
	return counter;
}

static void write_sample(struct op_cpu *cpu, const struct perf_event *event, struct pt_regs *regs)
{
	struct op_session *session = cpu->session;
	const struct op_backtrace backtrace = session->backtrace;
	/* Built here, since the reader can change what is in the ring under us. */
	struct oprofile_sample sample = {
		.record = { .type = OPROFILE_RECORD_SAMPLE,
			    .flags = user_mode(regs) ? 0 : OPROFILE_SAMPLE_KERNEL,
			    .size = sizeof(sample) },
		.time = ktime_get_mono_fast_ns(),
		.pc = instruction_pointer(regs),
		.tgid = task_tgid_nr_ns(current, session->pid_namespace),
		.tid = task_pid_nr_ns(current, session->pid_namespace),
		.cpu = smp_processor_id(),
		.counter = counter_of(cpu, event),
	};
	struct oprofile_sample *place =
		op_ring_reserve(&cpu->ring, sizeof(sample) + op_backtrace_max_bytes(&backtrace));
	u32 used_before = op_ring_used(&cpu->ring);

	if (!place) {
		lose(cpu, OP_STAT_OVERFLOW);
		return;
	}
	if (backtrace.depth)
		op_backtrace_append(&backtrace, regs, &sample, (u64 *)(place + 1), cpu->scratch);
	*place = sample;
	op_ring_commit(&cpu->ring, sample.record.size);
	if (used_before < session->wakeup_bytes &&
	    op_ring_used(&cpu->ring) >= session->wakeup_bytes)
		irq_work_queue(&session->wakeup);
}

void op_take_sample(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs)
{
	struct op_cpu *cpu = event->overflow_handler_context;

	this_cpu_inc(cpu->session->stats->of[OP_STAT_RECEIVED]);
	if (event->hw.interrupts == THROTTLED) {
		this_cpu_inc(cpu->session->stats->of[OP_STAT_THROTTLED]);
		WRITE_ONCE(cpu->ring.control->throttled, local_inc_return(&cpu->throttled));
	}
	/* An NMI can interrupt the timer's sample, and the timer that of a page fault. */
	if (local_inc_return(&cpu->nesting) > 1)
		lose(cpu, OP_STAT_NESTED);
	else if (!instruction_pointer(regs))
		lose(cpu, OP_STAT_INVALID_PC);
	else
		write_sample(cpu, event, regs);
	barrier();
	local_dec(&cpu->nesting);
}
