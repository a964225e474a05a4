/* Where samples come from. A source's own struct begins with a struct source. */
#ifndef DAEMON_SOURCE_H
#define DAEMON_SOURCE_H

#include <sys/types.h>

#include "daemon/source/record.h"
#include "libdb/session/directory.h"
#include "libop/events/event.h"
#include "libop/settings/recording.h"

enum target_kind {
	TARGET_COMMAND, /* a child that has not yet called exec; sampling starts when it does */
	TARGET_PROCESS,
	TARGET_SYSTEM,
};

struct stack_config {
	uint32_t depth;	     /* callers to record; 0: none */
	uint32_t copy_bytes; /* of the user stack, with the registers; 0: frame pointers only */
	bool copy_is_chosen;
};

struct source_config {
	enum op_source_kind kind;
	enum target_kind target;
	pid_t pid;
	op_events events; /* opening may narrow their modes to what is permitted */
	struct op_buffer_sizes buffers;
	struct stack_config stacks;
	char *cgroup;	    /* a directory: sample only what runs in or below it, by CPU */
	bool wants_cgroups; /* in every sample */
};

/* Samples a second on a busy CPU. */
uint64_t source_rate(const struct source_config *config);

/* The size of a sample, and a good one for a CPU's ring; `flat_bytes` is that without a stack. */
size_t source_sample_bytes(const struct source_config *config, size_t flat_bytes);
size_t source_ring_bytes(const struct source_config *config, size_t flat_bytes);

struct source {
	const struct source_ops *ops;
	int poll_fd;	     /* readable when a buffer is filling up */
	bool is_sampling;    /* as of the last enable or drain: scripts can switch the driver
				themselves */
	bool dump_requested; /* through the driver; whoever obeys clears it */
};

struct source_ops {
	const char *name;
	/* Switching on also tells the sink of the processes that are there already. */
	bool (*enable)(struct source *source, bool on, const struct sink *sink,
		       struct op_error *err);
	/* Delivers every sample taken before the call. */
	void (*drain)(struct source *source, const struct sink *sink);
	void (*close)(struct source *source);

	/* The rest may be NULL. */

	/* How often an event occurred, sampled or not. */
	uint64_t (*occurrences)(const struct source *source, uint32_t event);
	struct op_event_times (*times)(const struct source *source, uint32_t event);

	/* For a source with statistics of its own: more samples fell in no mapping. */
	void (*note_unplaced)(struct source *source, uint64_t count);
	void (*copy_stats)(const struct db_dir *dir);
};

#endif
