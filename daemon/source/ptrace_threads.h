/* The traced threads, and how much of each one's CPU time is yet to be sampled. */
#ifndef DAEMON_SOURCE_PTRACE_THREADS_H
#define DAEMON_SOURCE_PTRACE_THREADS_H

#include "daemon/source/record.h"

struct traced {
	pid_t tid;
	pid_t tgid;
	uint64_t sampled_ns; /* its time in user mode, as far as samples stand for it */
	uint64_t system_ns;  /* its time in the kernel, at the last look */
	uint64_t owed;	     /* samples, when it was interrupted; 0: it is not */
	uint32_t cpu;
	uint32_t code_hash; /* of its process's mappings of code; 0: they are not known */
};

typedef VEC(struct traced) traced_list;

/* Adds it if it is new. The result is valid until the next call. */
struct traced *traced_find(traced_list *threads, pid_t tid);
void traced_forget(traced_list *threads, pid_t tid);

/*
 * Whether it is running and has used a period or more; if so, sets what is owed. The debt stays
 * until a sample is taken: on a busy CPU, most stops find a thread preempted in a system call.
 */
bool traced_is_due(struct traced *thread, uint64_t period_ns);

/* Tells the sink of its process's mappings, if they are new or have changed. */
void traced_update_mappings(traced_list *threads, struct traced *thread, uint64_t time,
			    const struct sink *sink);

#endif
