/* An event as it will really be sampled, which is not always what was asked for. */
#ifndef OP_EVENT_H
#define OP_EVENT_H

#include "libop/events/spec.h"

#include <linux/perf_event.h>
#include <stdio.h>

struct op_event {
	char name[OP_EVENT_NAME_SIZE];
	char description[256];
	uint64_t count; /* events a sample; nanoseconds for a clock */
	uint64_t unit_mask;
	char mask_text[256];
	bool kernel;
	bool user;
	/* The cycle event that the timer stands in for, or "" and 0. */
	char replaced_name[OP_EVENT_NAME_SIZE];
	uint64_t replaced_count;
	/* Not stored. */
	uint64_t rate; /* samples a second on a busy CPU; 0 if that depends on the program */
	bool has_default_rate;
	uint64_t min_count;
	uint64_t default_count;
	double stretch; /* what a comparison adds to make up for a shorter interval, as a share */
	double missed_share; /* of the time, for want of a free counter */

	/* For perf_event_attr. */
	uint32_t type;
	uint64_t config;
	uint64_t config1;
	uint32_t twin_type; /* the same event on the other kind of core, or 0; not stored */
	uint64_t twin_config;
};

typedef VEC(struct op_event) op_events;

#define OP_NO_MASK_TEXT "No unit mask"

#define OP_TIMER_NAME "TIMER"
#define OP_CYCLES_NAME "CPU_CYCLES"

static inline void op_event_name(struct op_event *event, const char *name, const char *description)
{
	snprintf(event->name, sizeof(event->name), "%s", name);
	snprintf(event->description, sizeof(event->description), "%s", description);
	snprintf(event->mask_text, sizeof(event->mask_text), OP_NO_MASK_TEXT);
}

/* The events that one sample stands for. OProfile's timer has no count. */
static inline double op_event_weight(const struct op_event *event)
{
	return (double)OP_MAX(event->count, 1) * (1 + event->stretch) / (1 - event->missed_share);
}

/* Whether the count is in nanoseconds. */
static inline bool op_event_is_clock(const struct op_event *event)
{
	return event->type == PERF_TYPE_SOFTWARE && (event->config == PERF_COUNT_SW_CPU_CLOCK ||
						     event->config == PERF_COUNT_SW_TASK_CLOCK);
}

static inline bool op_event_is_cycles(const struct op_event *event)
{
	return event->type == PERF_TYPE_HARDWARE && event->config == PERF_COUNT_HW_CPU_CYCLES;
}

/* With more events than counters, each runs for only part of the time that it is enabled. */
struct op_event_times {
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/* 0 if it is too little to matter. */
static inline double op_times_missed_share(struct op_event_times times)
{
	double share =
		times.enabled_ns ? 1 - (double)times.running_ns / (double)times.enabled_ns : 0;

	return share > 0.01 ? share : 0;
}

#endif
