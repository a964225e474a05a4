#include "utils/ophelp/catalogue.h"

#include "libdb/classic/cpu_types.h"
#include "libdb/classic/file.h"
#include "libop/cpu.h"
#include "libop/events/generic.h"
#include "libop/events/libpfm.h"
#include "libop/events/suggest.h"

#define CLASSIC_NUMBERS 100

static void list_cpus(const struct op_event_table *table, op_libpfm_cpus *cpus)
{
	op_entries_each(entry, table, OP_ENTRY_CPU)
		vec_push(cpus, (struct op_libpfm_cpu){ entry->name, entry->text });
	op_libpfm_cpus_list(cpus);
}

void catalogue_print_cpus(const struct op_event_table *table)
{
	op_libpfm_cpus cpus = { 0 };

	list_cpus(table, &cpus);
	vec_each(cpu, &cpus)
		printf("%-24s %s\n", cpu->name, cpu->description);
	vec_free(&cpus);
}

static bool find_cpu(const struct op_event_table *table, const char *name,
		     struct op_libpfm_cpu *found, struct op_error *err)
{
	struct op_suggestion suggestion = { name };
	op_libpfm_cpus cpus = { 0 };

	list_cpus(table, &cpus);
	for (uint32_t number = 0; number < CLASSIC_NUMBERS; number++) {
		struct db_classic_cpu old = db_classic_cpu(DB_CLASSIC_NEWEST, number);

		vec_push(&cpus, (struct op_libpfm_cpu){ old.name, old.label });
	}
	vec_each(cpu, &cpus) {
		if (!found->name && op_same_name(cpu->name, name) && strcmp(name, "unknown") != 0)
			*found = *cpu;
		op_suggestion_offer(&suggestion, cpu->name);
	}
	vec_free(&cpus);
	if (!found->name && *suggestion.best && suggestion.distance)
		return op_fail(err,
			       "CPU type \"%s\" is unknown; did you mean %s? --list-cpus has all",
			       name, suggestion.best);
	return found->name || op_fail(err, "CPU type \"%s\" is unknown; --list-cpus has all", name);
}

bool catalogue_choose_cpu(struct catalogue *catalogue, struct op_event_machine *machine,
			  const char *cpu_type, struct op_error *err)
{
	struct op_libpfm_cpu found = { 0 };
	struct op_cpu own;
	uint64_t number;

	if (!cpu_type) {
		op_cpu_describe(&own);
		catalogue->label = xstrdup(own.model);
		return true;
	}
	if (op_parse_u64(cpu_type, 10, &number) && number < CLASSIC_NUMBERS)
		cpu_type = db_classic_cpu(DB_CLASSIC_NEWEST, (uint32_t)number).name;
	if (!find_cpu(&machine->table, cpu_type, &found, err))
		return false;
	catalogue->label = xstrdup(found.description);
	machine->cpu_type = found.name;
	machine->has_counters = strcmp(found.name, "timer") != 0;
	machine->probe = NULL;
	return true;
}

static bool mentions(const struct op_native_event *native, const char *search)
{
	OP_AUTO_FREE char *as_name = xstrdup(search);

	for (char *gap = as_name; (gap = strpbrk(gap, "- "));)
		*gap = '_';

	bool found = strcasestr(native->event.name, as_name) ||
		     strcasestr(native->event.description, search);

	vec_each(mask, &native->masks)
		found = found || strcasestr(mask->name, as_name) ||
			strcasestr(mask->description, search);
	return found;
}

static void add_portable(struct catalogue *catalogue, const struct op_event_machine *machine,
			 const op_native_events *own, const char *search)
{
	vec_each(entry, &machine->table.entries) {
		struct op_native_event portable = { .code = op_entry_number(entry, "config", 0) };

		if (!op_entry_is_generic(entry) ||
		    op_generic_find(&machine->table, entry->name) != entry ||
		    op_native_event_find(own, entry->name) || !op_machine_has(machine, entry))
			continue;
		op_generic_use(entry, "", &portable.event);
		if (!search || mentions(&portable, search) ||
		    op_names_contain(op_entry_value(entry, "also"), search))
			vec_push(&catalogue->events, portable);
	}
}

void catalogue_fill(struct catalogue *catalogue, const struct op_event_machine *machine,
		    const char *search)
{
	op_native_events own = { 0 };

	catalogue->has_counters = machine->has_counters;
	op_machine_native_events(machine, &own);
	add_portable(catalogue, machine, &own, search);
	vec_each(native, &own) {
		if (!search || mentions(native, search))
			vec_push(&catalogue->events, *native);
		else
			vec_free(&native->masks);
	}
	vec_free(&own);
}

void catalogue_free(struct catalogue *catalogue)
{
	op_native_events_free(&catalogue->events);
	free(catalogue->label);
}
