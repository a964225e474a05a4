/* Where samples come from. A source's own struct begins with a struct source. */
#ifndef DAEMON_SOURCE_H
#define DAEMON_SOURCE_H

#include <sys/types.h>

#include "daemon/source/record.h"
#include "libop/events/event.h"
#include "libop/settings/recording.h"

enum target_kind {
	TARGET_COMMAND, /* a child that has not yet called exec; sampling starts when it does */
	TARGET_PROCESS,
	TARGET_SYSTEM,
};

struct source_config {
	enum target_kind target;
	pid_t pid;
	op_events events; /* opening may narrow their modes to what is permitted */
	struct op_buffer_sizes buffers;
};

struct source {
	const struct source_ops *ops;
	int poll_fd; /* readable when a buffer is filling up */
};

struct source_ops {
	const char *name;
	/* Switching on also tells the sink of the processes that are there already. */
	bool (*enable)(struct source *source, bool on, const struct sink *sink,
		       struct op_error *err);
	/* Delivers every sample taken before the call. */
	void (*drain)(struct source *source, const struct sink *sink);
	/* How often an event occurred, sampled or not; 0 if that is not known. */
	uint64_t (*occurrences)(const struct source *source, uint32_t event);
	void (*close)(struct source *source);
};

#endif
