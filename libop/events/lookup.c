#include "libop/events/lookup.h"

#include "libop/events/generic.h"
#include "libop/events/libpfm.h"
#include "libop/events/suggest.h"

static bool has_mask(const struct op_event_spec *spec, uint64_t wanted)
{
	uint64_t mask;

	return op_parse_u64(spec->mask, 0, &mask) && mask == wanted;
}

/* "r01c2" as perf has it, or "0x1c2". */
static bool take_code(const char *name, struct op_event *event)
{
	const char *digits = op_skip_prefix(name, "r") ?: op_skip_prefix(name, "0x");
	uint64_t code;

	if (!digits || !op_parse_u64(digits, 16, &code))
		return false;
	*event = (struct op_event){ .min_count = OP_USUAL_MIN_COUNT,
				    .default_count = OP_USUAL_COUNT,
				    .type = PERF_TYPE_RAW,
				    .config = code };
	op_event_name(event, name, "A raw event code");
	return true;
}

static bool refuse_name(const struct op_event_machine *machine, const op_native_events *natives,
			const char *name, struct op_error *err)
{
	struct op_suggestion suggestion = { name };
	const char *cause =
		machine->has_counters
			? "unknown on this CPU"
			: "not a software event, and this machine has no hardware counters";

	vec_each(entry, &machine->table.entries) {
		OP_CLEANUP(op_strings_free) op_strings spellings = { 0 };

		if (op_entry_is_generic(entry) || entry->kind == OP_ENTRY_ALIAS)
			op_suggestion_offer(&suggestion, entry->name);
		op_list_split(op_entry_value(entry, "also"), &spellings);
		vec_each(spelling, &spellings)
			op_suggestion_offer(&suggestion, *spelling);
	}
	vec_each(native, natives)
		op_suggestion_offer(&suggestion, native->event.name);
	if (*suggestion.best && suggestion.distance)
		return op_fail(err, "event %s: unknown; did you mean %s?", name, suggestion.best);
	return op_fail(err, "event %s: %s; ophelp lists the events it has", name, cause);
}

static bool check_no_mask(const struct op_event_spec *spec, struct op_error *err)
{
	return has_mask(spec, 0) ||
	       op_fail(err, "event %s has no unit mask %s; use 0", spec->name, spec->mask);
}

static bool look_further(const struct op_event_machine *machine, const struct op_event_spec *spec,
			 struct op_event *event, struct op_error *err)
{
	OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };
	const struct op_entry *alias =
		op_event_table_find(&machine->table, OP_ENTRY_ALIAS, spec->name);
	const struct op_entry *meant = op_generic_find_any(&machine->table, spec->name);
	bool has_old_mask =
		alias && !has_mask(spec, 0) && has_mask(spec, op_entry_number(alias, "mask", 0));

	op_machine_native_events(machine, &natives);

	const struct op_native_event *native = op_native_event_find(&natives, spec->name);

	if (native && !has_old_mask) {
		*event = native->event;
		return native->pmu ? op_libpfm_encode(native, spec->mask, event, err)
				   : check_no_mask(spec, err);
	}
	if (meant) {
		op_generic_use(meant, spec->name, event);
		if (alias)
			op_event_name(event, alias->name, meant->text);
		if (machine->has_counters || event->type == PERF_TYPE_SOFTWARE ||
		    op_event_is_cycles(event))
			return has_old_mask || check_no_mask(spec, err);
	} else if (machine->has_counters && take_code(spec->name, event)) {
		return check_no_mask(spec, err);
	}
	return refuse_name(machine, &natives, spec->name, err);
}

bool op_event_look_up(const struct op_event_machine *machine, const struct op_event_spec *spec,
		      struct op_event *event, struct op_error *err)
{
	const struct op_entry *generic = op_generic_find(&machine->table, spec->name);

	if (generic) {
		op_generic_use(generic, spec->name, event);
		if (event->type == PERF_TYPE_SOFTWARE)
			return check_no_mask(spec, err);
		if (machine->has_counters ? has_mask(spec, 0) : op_event_is_cycles(event))
			return true;
	}
	return look_further(machine, spec, event, err);
}
