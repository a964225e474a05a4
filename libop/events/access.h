/* perf_event_open: what it lets this process do, and why it refuses. */
#ifndef OP_EVENT_ACCESS_H
#define OP_EVENT_ACCESS_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/types.h>

#include "libop/base/error.h"
#include "libop/events/event.h"

/* A pattern for glob. */
#define OP_CORE_PMUS "/sys/bus/event_source/devices/{cpu,cpu_core,cpu_atom,armv[6-9]*}"

/* A close-on-exec descriptor, or -1 and errno. */
int op_perf_open(struct perf_event_attr *attr, pid_t tid, int cpu);

/* The same for what runs on a CPU in or below a cgroup, given as its open directory. */
int op_perf_open_cgroup(struct perf_event_attr *attr, int cgroup_fd, int cpu);

/* Tries to open a sampling event on this thread. Returns 0 or the errno. */
int op_perf_probe(uint32_t type, uint64_t config, bool kernel);

/* Where we may not try, the kernel's list of devices decides. */
bool op_perf_has_counters(void);

/* Samples a second and CPU above which the kernel throttles. */
uint64_t op_perf_max_rate(void);

/* Puts the failure to open an event on `tid` (-1: on whole CPUs) into words, with its cure. */
void op_perf_explain(int errnum, const char *event_name, pid_t tid, struct op_error *err);

/* Whether the hardware's counters can hold all of the events at once. */
bool op_perf_events_fit(const op_events *events);

/* Where only user mode is permitted, leaves the kernel out of the events. `tid` is -1 for whole
 * CPUs. */
bool op_perf_narrow_modes(op_events *events, pid_t tid, const struct op_notifier *notifier,
			  struct op_error *err);

static inline struct perf_event_attr op_perf_attr_of(const struct op_event *event)
{
	return (struct perf_event_attr){ .type = event->type,
					 .config = event->config,
					 .config1 = event->config1,
					 .exclude_kernel = !event->kernel,
					 .exclude_user = !event->user };
}

#endif
