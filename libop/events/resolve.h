/* From what the user asked for to what this machine can sample. Every change is announced. */
#ifndef OP_EVENT_RESOLVE_H
#define OP_EVENT_RESOLVE_H

#include "libop/events/event.h"
#include "libop/events/machine.h"

/* Prime, so that sampling does not fall into step with the scheduler's tick. */
#define OP_DEFAULT_HZ 997
#define OP_MAX_HZ 1000000

bool op_frequency_parse(const char *text, uint64_t *hz, struct op_error *err);

/*
 * Appends the events for `specs`, or the default event if there are none, by name and each once.
 * `hz` sets the count of a clock or cycle event that has none; 0 is the default rate.
 */
bool op_events_resolve(const struct op_event_machine *machine, const op_event_specs *specs,
		       uint64_t hz, op_events *events, const struct op_notifier *notifier,
		       struct op_error *err);

/* NAME:COUNT:MASK:KERNEL:USER, for the caller to free. */
char *op_event_format(const struct op_event *event);

#endif
