#include "libop/events/hybrid.h"

#include "libop/base/file.h"

void op_core_pmus_load(op_core_pmus *pmus, const char *root)
{
	static const char *const names[] = { "cpu_core", "cpu_atom" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		OP_AUTO_FREE char *type =
			concat(root, "/sys/bus/event_source/devices/", names[i], "/type", NULL);
		OP_AUTO_FREE char *cpus =
			concat(root, "/sys/bus/event_source/devices/", names[i], "/cpus", NULL);
		struct op_core_pmu pmu = { (uint32_t)op_read_number(type, 0) };
		struct op_error ignored;

		if (pmu.type)
			op_cpus_list(cpus, &vec_push(pmus, pmu)->cpus, &ignored);
	}
}

void op_core_pmus_free(op_core_pmus *pmus)
{
	vec_each(pmu, pmus)
		vec_free(&pmu->cpus);
	vec_free(pmus);
}

static const struct op_core_pmu *pmu_of(const op_core_pmus *pmus, int cpu)
{
	vec_each(pmu, pmus) {
		vec_each(its, &pmu->cpus) {
			if (*its == cpu)
				return pmu;
		}
	}
	return NULL;
}

bool op_core_pmus_adapt(const op_core_pmus *pmus, int cpu, struct perf_event_attr *attr)
{
	const struct op_core_pmu *pmu = pmu_of(pmus, cpu);

	if (!pmus->count || attr->type == PERF_TYPE_SOFTWARE)
		return true;
	if (attr->type != PERF_TYPE_HARDWARE && attr->type != PERF_TYPE_HW_CACHE)
		return pmu && attr->type == pmu->type;
	if (pmu)
		attr->config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	return pmu;
}
