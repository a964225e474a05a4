/* CPUs with two kinds of core, each of which has a PMU of its own. */
#ifndef OP_EVENTS_HYBRID_H
#define OP_EVENTS_HYBRID_H

#include <linux/perf_event.h>

#include "libop/cpu.h"

struct op_core_pmu {
	uint32_t type;
	op_cpu_list cpus;
};

/* Empty unless the CPU is hybrid. */
typedef VEC(struct op_core_pmu) op_core_pmus;

/* `root` is in front of /sys; "" but in tests. */
void op_core_pmus_load(op_core_pmus *pmus, const char *root);
void op_core_pmus_free(op_core_pmus *pmus);

/* Aims a generic event at that CPU's PMU. False if the event is the other kind of core's own. */
bool op_core_pmus_adapt(const op_core_pmus *pmus, int cpu, struct perf_event_attr *attr);

#endif
