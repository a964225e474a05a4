/* The events to list for a CPU: the portable ones that it has, and then its own. */
#ifndef UTILS_OPHELP_CATALOGUE_H
#define UTILS_OPHELP_CATALOGUE_H

#include "libop/events/machine.h"

struct catalogue {
	char *label;
	bool has_counters;
	op_native_events events;
};

/* Aims the machine at the CPU of that name or number, unless `cpu_type` is NULL. */
bool catalogue_choose_cpu(struct catalogue *catalogue, struct op_event_machine *machine,
			  const char *cpu_type, struct op_error *err);

/* Only those with `search` in a name or a description, unless that is NULL. */
void catalogue_fill(struct catalogue *catalogue, const struct op_event_machine *machine,
		    const char *search);
void catalogue_free(struct catalogue *catalogue);

/* The names that --cpu-type takes, with their labels. */
void catalogue_print_cpus(const struct op_event_table *table);

#endif
