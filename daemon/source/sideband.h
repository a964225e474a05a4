/*
 * Forks, execs, mappings and exits from perf_events, in time order. They have rings of their own,
 * so that a flood of samples cannot push them out.
 */
#ifndef DAEMON_SIDEBAND_H
#define DAEMON_SIDEBAND_H

#include "daemon/source/perf_set.h"
#include "daemon/source/record.h"

#define SIDEBAND_RING_BYTES ((size_t)128 * 1024)

struct waiting_change {
	struct change change; /* owns its name */
	size_t arrival;
};

struct sideband {
	struct perf_set set;
	VEC(struct waiting_change) waiting;
	size_t arrivals;
	bool no_build_ids; /* before Linux 5.12 */
};

/* As perf_set_open. */
bool sideband_open(struct sideband *sideband, const op_cpu_list *cpus, size_t ring_bytes,
		   int epoll_fd);
void sideband_close(struct sideband *sideband);

/* Follows a thread and its offspring, or all (-1), from now or from its next exec. Sets errno. */
bool sideband_follow(struct sideband *sideband, pid_t tid, bool from_exec);

/* Whether a thread's creation has been seen since the last drain. */
bool sideband_saw_fork(struct sideband *sideband, pid_t tid);

/*
 * Delivers every change that happened before the call. Call it after marking how far the samples
 * will be read, and before reading them.
 */
void sideband_drain(struct sideband *sideband, const struct sink *sink);

#endif
