#include "libop/events/machine.h"

#include <errno.h>
#include <sys/utsname.h>

#include "libop/cpu.h"
#include "libop/events/access.h"
#include "libop/events/generic.h"
#include "libop/events/libpfm.h"
#include "libop/events/sysfs.h"

bool op_event_machine_probe(struct op_event_machine *machine, struct op_error *err)
{
	struct op_cpu cpu;

	op_cpu_describe(&cpu);
	*machine = (struct op_event_machine){ op_perf_has_counters(), cpu.khz, op_perf_max_rate(),
					      .probe = op_perf_probe };
	return op_event_table_load(&machine->table, err);
}

void op_event_machine_free(struct op_event_machine *machine)
{
	op_event_table_free(&machine->table);
}

static const struct op_entry *cpu_entry(const struct op_event_machine *machine)
{
	struct utsname system;

	if (machine->cpu_type)
		return op_event_table_find(&machine->table, OP_ENTRY_CPU, machine->cpu_type);
	uname(&system);
	op_entries_each(entry, &machine->table, OP_ENTRY_CPU) {
		if (op_names_contain(op_entry_value(entry, "machine"), system.machine))
			return entry;
	}
	return NULL;
}

static void add_sets(const struct op_event_table *table, const char *sets, op_native_events *events)
{
	op_entries_each(entry, table, OP_ENTRY_EVENT) {
		struct op_native_event native = { .code = op_entry_number(entry, "config", 0) };

		if (op_entry_is_generic(entry) ||
		    !op_names_contain(sets, op_entry_value(entry, "set")) ||
		    op_native_event_find(events, entry->name))
			continue;
		op_generic_use(entry, entry->name, &native.event);
		vec_push(events, native);
	}
}

void op_machine_native_events(const struct op_event_machine *machine, op_native_events *events)
{
	const struct op_entry *cpu = cpu_entry(machine);

	if (!machine->has_counters)
		return;
	if (!machine->root)
		op_libpfm_events_load(events, cpu && machine->cpu_type
						      ? op_entry_value(cpu, "libpfm")
						      : machine->cpu_type);
	if (cpu)
		add_sets(&machine->table, op_entry_value(cpu, "sets"), events);
	if (!machine->cpu_type)
		op_sysfs_events_load(events, machine->root ?: "");
}

bool op_machine_has(const struct op_event_machine *machine, const struct op_entry *generic)
{
	struct op_event event = { 0 };

	op_generic_use(generic, "", &event);
	if (event.type == PERF_TYPE_SOFTWARE || !machine->has_counters)
		return event.type == PERF_TYPE_SOFTWARE;

	int errnum = machine->probe ? machine->probe(event.type, event.config, !geteuid()) : 0;

	return !errnum || errnum == EACCES || errnum == EPERM;
}
