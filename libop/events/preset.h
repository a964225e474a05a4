/* --preset: the events for one question, as far as the CPU has them. */
#ifndef OP_EVENTS_PRESET_H
#define OP_EVENTS_PRESET_H

#include "libop/events/machine.h"

/* Appends them. If one that the preset needs is missing, the error names all that are. */
bool op_preset_expand(const struct op_event_machine *machine, const char *name,
		      op_event_specs *specs, const struct op_notifier *notifier,
		      struct op_error *err);

#endif
