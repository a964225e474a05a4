/* A source, a counter and a recorder, run together: all of operf and oprofiled but their UI. */
#ifndef DAEMON_COLLECTOR_H
#define DAEMON_COLLECTOR_H

#include <poll.h>

#include "daemon/count/counter.h"
#include "daemon/source/source.h"

#define COLLECTOR_MAX_WAIT_FDS 4

struct collector_config {
	struct source_config source;
	struct counter_config counter;
	const char *command; /* for the session's record of how it was made */
	bool durable;
	gid_t group; /* that may read a profile of the whole machine; 0: none */
};

/* Frees the lists in it. */
void collector_config_free(struct collector_config *config);

struct collector;

/*
 * Opens the events but writes nothing, so a failure leaves earlier sessions alone. The config and
 * the notifier must outlive the collector; the notifier is called from two threads.
 */
struct collector *collector_open(struct collector_config *config,
				 const struct op_notifier *notifier, struct op_error *err);
void collector_close(struct collector *collector);

/* Starts a run in the current session of a claimed directory, which must outlive it. */
bool collector_begin_run(struct collector *collector, const struct db_dir *dir,
			 struct op_error *err);

/* Writes out the run and lets go of its session. Sampling goes on, for the next run. */
bool collector_end_run(struct collector *collector, struct op_error *err);

bool collector_enable(struct collector *collector, bool on, struct op_error *err);
bool collector_is_enabled(const struct collector *collector);

/* Waits a second at most, or until one of `fds` is ready; then drains, and flushes if it is time.
 */
void collector_step(struct collector *collector, struct pollfd *fds, size_t count);

/* Whether a script has written to the driver's "dump" since the last call. */
bool collector_take_dump_request(struct collector *collector);

/* Returns once every sample so far can be read from the session. */
bool collector_dump(struct collector *collector, struct op_error *err);

/* The run so far, or the last one. */
const struct db_run *collector_run(struct collector *collector);

uint64_t collector_samples(const struct collector *collector, uint32_t event);

/* How often the event occurred, sampled or not; 0 if that is not known. */
uint64_t collector_occurrences(const struct collector *collector, uint32_t event);

#endif
