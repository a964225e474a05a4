/* A ring for each CPU, and the events that write to them. */
#ifndef DAEMON_PERF_SET_H
#define DAEMON_PERF_SET_H

#include <sys/types.h>

#include "daemon/source/perf_ring.h"
#include "libop/base/error.h"
#include "libop/cpu.h"
#include "libop/events/event.h"
#include "libop/events/hybrid.h"

struct perf_member {
	uint64_t id; /* the kernel's, which its records carry */
	int fd;
	uint32_t tag;
};

struct perf_set {
	VEC(struct perf_ring) rings;
	VEC(struct perf_member) members; /* by rising ID */
	bool cannot_read_losses;	 /* before Linux 6.0 */
	uint64_t losses_told;
	uint64_t losses_in_records;
	void *spare;
	const char
		*cgroup; /* set it before adding, to confine whole-CPU events to that directory */
	op_core_pmus pmus;
	bool misses_cores; /* an event exists on only one kind of core */
};

struct perf_set_size {
	size_t ring_bytes; /* a power of two */
	double wakeup_share;
};

/* Makes the rings and adds them to an epoll set. Failure sets errno and leaves the set empty. */
bool perf_set_open(struct perf_set *set, const op_cpu_list *cpus, struct perf_set_size size,
		   int epoll_fd);
void perf_set_close(struct perf_set *set);

/* Opens the event on every CPU, for one thread or for all (-1). Failure sets errno. */
bool perf_set_add(struct perf_set *set, struct perf_event_attr attr, pid_t tid, uint32_t tag);

bool perf_set_enable(struct perf_set *set, bool on, struct op_error *err);

/* The member that wrote a record, or NULL. */
const struct perf_member *perf_set_member(const struct perf_set *set, uint64_t id);

/* The sum of the counters with this tag. */
uint64_t perf_set_count(const struct perf_set *set, uint32_t tag);

struct op_event_times perf_set_times(const struct perf_set *set, uint32_t tag, bool by_task);

/*
 * The kernel reports a loss only along with the next record that fits, and there may be none. So
 * losses are learnt from records and, when `ask`, from the events too. Returns those that are new.
 */
uint64_t perf_set_new_losses(struct perf_set *set, bool ask);

#endif
