/* SPDX-License-Identifier: GPL-2.0 */
/* The counters and rings of all CPUs, through hotplug. Calls need the driver's lock. */
#ifndef OPROFILE_SESSION_H
#define OPROFILE_SESSION_H

#include <linux/irq_work.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "arch.h"
#include "backtrace.h"
#include "ring.h"

/* Made when its CPU is first online, and kept to the end of the session. */
struct op_cpu {
	struct op_session *session;
	struct op_ring ring;
	struct perf_event *events[OPROFILE_COUNTERS];
	local_t nesting;
	local_t lost;
	local_t throttled;
	unsigned long scratch[OP_SCRATCH_FRAMES];
};

struct op_session {
	struct perf_event_attr attrs[OPROFILE_COUNTERS];
	struct op_backtrace backtrace;
	struct op_stats __percpu *stats;
	struct pid_namespace *pid_namespace;
	u32 ring_bytes;
	u32 wakeup_bytes;

	struct mutex events_lock; /* guards `enabled` and the CPUs' events */
	bool enabled;

	int hotplug_state;
	struct hlist_node hotplug_node;
	struct cpumask arrived; /* CPUs that are waiting for new events */
	struct work_struct hotplug_work;

	struct oprofile_status *status;
	spinlock_t status_lock; /* guards the kernel's fields there */
	wait_queue_head_t readers;
	struct irq_work wakeup;

	struct mutex read_lock; /* guards the next two, and the tails */
	bool version_read;
	unsigned int next_read_cpu;

	struct op_cpu *cpus[];
};

/* Takes the driver's settings as they are now. An ERR_PTR on failure. */
struct op_session *op_session_open(const struct op_driver *driver);
void op_session_close(struct op_session *session);

int op_session_start(struct op_session *session, unsigned int backtrace_depth);
void op_session_stop(struct op_session *session);

/* Raises a counter in the status page, or none if NULL, and wakes the reader. */
void op_session_announce(struct op_session *session, u32 *counter);

/* NULL if the CPU has not been online yet. Needs no lock. */
static inline struct op_cpu *op_session_cpu(const struct op_session *session, unsigned int cpu)
{
	/* Pairs with the release that publishes it. */
	return smp_load_acquire(&session->cpus[cpu]);
}

/* The overflow handler; its context is an op_cpu. */
void op_take_sample(struct perf_event *event, struct perf_sample_data *data, struct pt_regs *regs);

#endif
