/* The CPU that events are looked up for: this machine's, one that is named, or one that a test
 * makes up. */
#ifndef OP_EVENTS_MACHINE_H
#define OP_EVENTS_MACHINE_H

#include "libop/events/native.h"
#include "libop/events/table.h"

struct op_event_machine {
	bool has_counters;
	uint64_t cpu_khz; /* 0: not known */
	uint64_t max_rate;
	struct op_event_table table;
	const char *cpu_type; /* NULL: this machine's */
	const char *root;     /* in front of /sys; NULL but in tests */
	bool only_counts;     /* nothing is sampled, so rates mean nothing */
	int (*probe)(uint32_t type, uint64_t config,
		     bool kernel); /* NULL: it has every generic event */
};

bool op_event_machine_probe(struct op_event_machine *machine, struct op_error *err);
void op_event_machine_free(struct op_event_machine *machine);

/* Slow, so only for when a name is not a portable one. */
void op_machine_native_events(const struct op_event_machine *machine, op_native_events *events);

/* A user who may not profile still learns what there is. */
bool op_machine_has(const struct op_event_machine *machine, const struct op_entry *generic);

#endif
