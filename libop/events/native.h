/* A CPU's own events: from libpfm4, from the table's sets, and from the kernel's sysfs. */
#ifndef OP_EVENTS_NATIVE_H
#define OP_EVENTS_NATIVE_H

#include "libop/events/event.h"

struct op_native_mask {
	const char *name;
	const char *description;
	uint64_t value;
	bool is_default;
};

struct op_native_event {
	struct op_event event; /* with its encoding, unless it is libpfm4's */
	const char *pmu; /* libpfm4's name for it, or NULL. That library's strings last for ever */
	uint64_t code;
	VEC(struct op_native_mask) masks;
};

typedef VEC(struct op_native_event) op_native_events;

void op_native_events_free(op_native_events *events);
struct op_native_event *op_native_event_find(const op_native_events *events, const char *name);

#endif
