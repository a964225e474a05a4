/* Lengths, instants and ranges of time, as people type them and as they are shown. */
#ifndef OP_BASE_TIMES_H
#define OP_BASE_TIMES_H

#include "libop/base/clock.h"
#include "libop/base/error.h"
#include "libop/base/memory.h"

/* In Unix milliseconds; the end is not part of it. Zeroed: none. */
struct op_span {
	int64_t from_ms;
	int64_t until_ms;
};

/* An end that is relative counts from the start of a run. */
struct op_time_range {
	struct op_span span;
	bool from_is_relative;
	bool until_is_relative;
};

/* "90s", "1.5m", "1h30m", "7d", "2w" or "250ms"; a bare number is seconds. */
bool op_duration_parse(const char *text, int64_t *ms);

/* "A..B", "A..", "..B" or "A", as oprofile(1) has them. */
bool op_time_range_parse(const char *text, int64_t now_ms, struct op_time_range *range,
			 struct op_error *err);

struct op_span op_time_range_from(const struct op_time_range *range, int64_t run_start_ms);

/* By the slice's middle, so that ranges side by side share none; a shorter range takes all that it
 * touches. */
bool op_span_takes(struct op_span range, struct op_span slice);

struct op_span op_span_union(struct op_span a, struct op_span b);

/* Returned by value, so that it can be used inside a call. */
struct op_time_text {
	char text[80];
};

/* In local time, to the nearest second: "2026-01-31 03:12:00". */
struct op_time_text op_time_text(int64_t ms);

/* "FROM to UNTIL", with the date once if it is the same. */
struct op_time_text op_span_text(struct op_span span);

static inline int64_t op_unix_ms(void)
{
	return (int64_t)(op_clock_ns(CLOCK_REALTIME) / OP_NS_PER_MS);
}

static inline int op_span_compare(const struct op_span *a, const struct op_span *b)
{
	return OP_COMPARE(a->from_ms, b->from_ms) ?: OP_COMPARE(a->until_ms, b->until_ms);
}

#endif
