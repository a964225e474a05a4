/* An event as it will really be sampled, which is not always what was asked for. */
#ifndef OP_EVENT_H
#define OP_EVENT_H

#include "libop/events/spec.h"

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

	/* For perf_event_attr. */
	uint32_t type;
	uint64_t config;
	uint64_t config1;
};

typedef VEC(struct op_event) op_events;

#define OP_NO_MASK_TEXT "No unit mask"

#endif
