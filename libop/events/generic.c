#include "libop/events/generic.h"

#include <linux/perf_event.h>

const struct op_entry *op_generic_find(const struct op_event_table *table, const char *name)
{
	vec_each(entry, &table->entries) {
		if (op_entry_is_generic(entry) &&
		    (op_same_name(entry->name, name) ||
		     op_names_contain(op_entry_value(entry, "also"), name)))
			return entry;
	}
	return NULL;
}

const struct op_entry *op_generic_find_any(const struct op_event_table *table, const char *name)
{
	const struct op_entry *alias = op_event_table_find(table, OP_ENTRY_ALIAS, name);

	return op_generic_find(table, name)
		       ?: alias ? op_generic_find(table, op_entry_value(alias, "event"))
				: NULL;
}

static uint32_t type_of(const struct op_entry *entry)
{
	const char *type = op_entry_value(entry, "type");

	if (op_same_name(type, "hardware"))
		return PERF_TYPE_HARDWARE;
	if (op_same_name(type, "software"))
		return PERF_TYPE_SOFTWARE;
	return op_same_name(type, "cache") ? PERF_TYPE_HW_CACHE : PERF_TYPE_RAW;
}

void op_generic_use(const struct op_entry *entry, const char *name, struct op_event *event)
{
	OP_CLEANUP(op_strings_free) op_strings spellings = { 0 };
	const char *shown = entry->name;

	op_list_split(op_entry_value(entry, "also"), &spellings);
	vec_each(spelling, &spellings)
		shown = op_same_name(*spelling, name) ? *spelling : shown;
	op_event_name(event, shown, entry->text);
	event->type = type_of(entry);
	event->config = op_entry_number(entry, "config", 0);
	event->min_count = OP_MAX(op_entry_number(entry, "min", OP_USUAL_MIN_COUNT), 1);
	event->default_count = op_entry_number(entry, "count", OP_USUAL_COUNT);
}
