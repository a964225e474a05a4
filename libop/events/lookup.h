/* From an event's name and mask to its encoding: a portable name, the CPU's own, an old one, or a
 * code. */
#ifndef OP_EVENTS_LOOKUP_H
#define OP_EVENTS_LOOKUP_H

#include "libop/events/machine.h"

/* Fills in all but the count and the modes. Cycles are found even where there are no counters. */
bool op_event_look_up(const struct op_event_machine *machine, const struct op_event_spec *spec,
		      struct op_event *event, struct op_error *err);

#endif
