/* The portable events: those of the table that belong to no CPU's set. */
#ifndef OP_EVENTS_GENERIC_H
#define OP_EVENTS_GENERIC_H

#include "libop/events/event.h"
#include "libop/events/table.h"

#define OP_USUAL_MIN_COUNT 500
#define OP_USUAL_COUNT 100003

static inline bool op_entry_is_generic(const struct op_entry *entry)
{
	return entry->kind == OP_ENTRY_EVENT && !*op_entry_value(entry, "set");
}

/* By any of its spellings, but not by an old name; or NULL. */
const struct op_entry *op_generic_find(const struct op_event_table *table, const char *name);

/* By an old name too. */
const struct op_entry *op_generic_find_any(const struct op_event_table *table, const char *name);

/* Fills in all but the count and the modes. The event goes by the spelling of `name` that the table
 * has. */
void op_generic_use(const struct op_entry *entry, const char *name, struct op_event *event);

#endif
