/* The sink that turns records into counts: a sample becomes an image and an offset on arrival. */
#ifndef DAEMON_COUNTER_H
#define DAEMON_COUNTER_H

#include "daemon/count/recorder.h"
#include "daemon/count/tally.h"
#include "daemon/jit/jits.h"
#include "daemon/kernel/kernel_map.h"
#include "daemon/space/processes.h"
#include "libop/cgroup.h"

/* What --verbose shows. */
enum trace_topic {
	TRACE_FILES = 1 << 0,
	TRACE_SAMPLES = 1 << 1,
	TRACE_KERNEL = 1 << 2,
	TRACE_PROCESSES = 1 << 3,
};

struct counter_config {
	struct op_separation separation;
	op_strings only_images; /* absolute paths; empty: all */
	struct kernel_config kernel;
	struct op_stack_settings stacks;
	struct op_timeline timeline;
	unsigned int trace;
	const struct op_notifier *tracer;
};

struct counter {
	const struct counter_config *config;
	struct sink sink;
	struct catalog *catalog;
	struct processes *processes;
	struct kernel_map *kernel;
	struct jits jits;
	struct op_cgroup_names cgroups;
	struct unwinder unwinder;
	struct located_stack stack; /* room for that of one sample */
	struct tally tally;
	struct recorder *recorder; /* gets the files to keep; NULL: none are kept */
	uint64_t run_number;
	uint64_t samples[OP_MAX_EVENTS];
	uint64_t stacks;
	uint64_t complete_stacks;
	uint64_t lost[DB_LOSS_COUNT];
	bool has_news; /* since the last flush */
	bool needs_rescan;
};

/* The config and the notifier must outlive the counter, which must not move. */
void counter_init(struct counter *counter, const struct counter_config *config,
		  const struct op_notifier *notifier);
void counter_free(struct counter *counter);

/* Zeroes the totals. Files are examined anew, since the store may have been pruned. */
void counter_begin_run(struct counter *counter);

#endif
