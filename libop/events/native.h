/* This CPU's own events, from libpfm4. Its tables are loaded only when one is asked for. */
#ifndef OP_EVENT_NATIVE_H
#define OP_EVENT_NATIVE_H

#include "libop/events/event.h"

#define OP_NATIVE_MIN_COUNT 500
#define OP_NATIVE_DEFAULT_COUNT 100003

/* The strings are libpfm4's, and last as long as the process. */
struct op_native_mask {
	const char *name;
	const char *description;
	uint64_t value;
	bool is_default;
};

struct op_native_event {
	const char *pmu;
	const char *name;
	const char *description;
	uint64_t code;
	VEC(struct op_native_mask) masks;
};

typedef VEC(struct op_native_event) op_native_events;

void op_native_events_load(op_native_events *events);
void op_native_events_free(op_native_events *events);

const struct op_native_event *op_native_event_find(const op_native_events *events,
						   const char *name);

/* Fills in the names, the mask and the encoding. `mask` is a name, a number, or "0". */
bool op_native_event_encode(const struct op_native_event *native, const char *mask,
			    struct op_event *event, struct op_error *err);

#endif
