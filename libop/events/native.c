#include "libop/events/native.h"

#include "libop/events/table.h"

void op_native_events_free(op_native_events *events)
{
	vec_each(native, events)
		vec_free(&native->masks);
	vec_free(events);
}

struct op_native_event *op_native_event_find(const op_native_events *events, const char *name)
{
	vec_each(native, events) {
		if (op_same_name(native->event.name, name))
			return native;
	}
	return NULL;
}
