/* The events that the kernel offers under the same number on every CPU, and their names. */
#ifndef OP_EVENT_GENERIC_H
#define OP_EVENT_GENERIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define OP_TIMER_NAME "TIMER"
#define OP_CYCLES_NAME "CPU_CYCLES"

struct op_generic_event {
	const char *names[7]; /* ours first, then OProfile's and perf's; NULL ends them */
	const char *description;
	uint32_t type;
	uint64_t config;
	uint64_t min_count;
	uint64_t default_count; /* 0: it follows from the sampling rate */
};

const struct op_generic_event *op_generic_events(size_t *count);

/* Case, and "-" against "_", do not matter. `spelling` gets the table's form of the name. */
const struct op_generic_event *op_generic_event_find(const char *name, const char **spelling);

#endif
