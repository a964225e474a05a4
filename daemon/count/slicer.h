/* When a timeline's slices begin and end. Lengths are by the monotonic clock, which never steps. */
#ifndef DAEMON_COUNT_SLICER_H
#define DAEMON_COUNT_SLICER_H

#include "libdb/run.h"
#include "libop/base/times.h"

struct slicer_time {
	uint64_t monotonic_ns;
	uint64_t unix_ns;
};

struct slicer {
	uint64_t length_ns; /* 0: there is no timeline */
	bool by_wall_clock; /* slices begin on the minute, say; else whole slices after the first */
	bool is_open;
	struct slicer_time start;
	uint64_t due_ns;
	struct db_run before; /* the run's figures when the slice began; it owns nothing */
};

static inline struct slicer_time slicer_now(void)
{
	return (struct slicer_time){ op_monotonic_ns(), op_clock_ns(CLOCK_REALTIME) };
}

void slicer_begin(struct slicer *slicer, struct slicer_time now);

/* Also once the clock has been stepped or the machine suspended, so that no slice spans that. */
bool slicer_is_due(const struct slicer *slicer, struct slicer_time now);

/* Of the open slice, so far. */
struct op_span slicer_span(const struct slicer *slicer, uint64_t monotonic_ns);

/* The run with the open slice's figures alone. It shares the run's strings. */
struct db_run slicer_part_of(const struct slicer *slicer, const struct db_run *run,
			     uint64_t monotonic_ns);

#endif
