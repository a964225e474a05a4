#include "libop/events/preset.h"

#include "libop/events/generic.h"

static bool add_first_there(const struct op_event_machine *machine, const char *choices,
			    op_event_specs *specs)
{
	OP_AUTO_FREE char *copy = xstrdup(choices);
	struct op_event_spec spec;
	struct op_error ignored;

	for (char *rest = copy, *name; (name = strsep(&rest, "|"));) {
		const struct op_entry *generic = op_generic_find(&machine->table, name);

		if (generic && op_machine_has(machine, generic) &&
		    op_event_spec_parse(name, &spec, &ignored))
			return vec_push(specs, spec);
	}
	return false;
}

/* Returns the names of those that are missing, for the caller to free. */
static char *add_list(const struct op_event_machine *machine, const char *list,
		      op_event_specs *specs)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };
	OP_CLEANUP(op_strings_free) op_strings missing = { 0 };

	op_list_split(list, &items);
	vec_each(item, &items) {
		if (!add_first_there(machine, *item, specs))
			vec_push(&missing, xstrndup(*item, strcspn(*item, "|")));
	}
	return op_strings_join(&missing, ", ");
}

static bool refuse_name(const struct op_event_table *table, const char *name, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };

	op_entries_each(entry, table, OP_ENTRY_PRESET)
		vec_push(&names, xstrdup(entry->name));

	OP_AUTO_FREE char *known = op_strings_join(&names, ", ");

	return op_fail(err, "--preset \"%s\": choose from %s", name, known);
}

bool op_preset_expand(const struct op_event_machine *machine, const char *name,
		      op_event_specs *specs, const struct op_notifier *notifier,
		      struct op_error *err)
{
	const struct op_entry *preset = op_event_table_find(&machine->table, OP_ENTRY_PRESET, name);

	if (!preset)
		return refuse_name(&machine->table, name, err);

	OP_AUTO_FREE char *needed = add_list(machine, op_entry_value(preset, "needs"), specs);
	OP_AUTO_FREE char *wanted = add_list(machine, op_entry_value(preset, "wants"), specs);

	if (*needed)
		return op_fail(err,
			       "--preset=%s needs %s, %s; ophelp --doctor says what works here",
			       preset->name, needed,
			       machine->has_counters ? "which this CPU cannot count"
						     : "and no hardware counters can be used here");
	if (*wanted)
		op_notify(notifier, "--preset=%s does without %s, which this CPU cannot count",
			  preset->name, wanted);
	return true;
}
