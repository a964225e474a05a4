/* A CPU with two kinds of core, as a made-up sysfs has it. */
#include "libop/events/hybrid.h"
#include "tests/unit/unit.h"

#define DEVICES "sys/bus/event_source/devices/"

static void each_core_gets_the_event_of_its_own_pmu(UNUSED_STATE)
{
	OP_CLEANUP(op_core_pmus_free) op_core_pmus pmus = { 0 };

	put_text_file(DEVICES "cpu_core/type", "4\n");
	put_text_file(DEVICES "cpu_core/cpus", "0,2-3\n");
	put_text_file(DEVICES "cpu_atom/type", "10\n");
	put_text_file(DEVICES "cpu_atom/cpus", "4-7\n");
	op_core_pmus_load(&pmus, ".");
	for (int cpu = 2; cpu < 8; cpu++) {
		struct perf_event_attr generic = { PERF_TYPE_HARDWARE,
						   .config = PERF_COUNT_HW_INSTRUCTIONS };

		assert_true(op_core_pmus_adapt(&pmus, cpu, &generic));
		assert_int_equal(generic.config,
				 (cpu < 4 ? 4ULL : 10ULL) << 32 | PERF_COUNT_HW_INSTRUCTIONS);
		assert_int_equal(
			op_core_pmus_adapt(&pmus, cpu, &(struct perf_event_attr){ .type = 10 }),
			cpu >= 4);
		assert_true(op_core_pmus_adapt(
			&pmus, cpu, &(struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE }));
	}
}

static void one_kind_of_core_changes_nothing(UNUSED_STATE)
{
	OP_CLEANUP(op_core_pmus_free) op_core_pmus pmus = { 0 };
	struct perf_event_attr attr = { PERF_TYPE_HARDWARE };

	put_text_file(DEVICES "cpu/type", "4\n");
	op_core_pmus_load(&pmus, ".");
	assert_true(op_core_pmus_adapt(&pmus, 0, &attr));
	assert_int_equal(attr.config, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		unit_test_in_dir(each_core_gets_the_event_of_its_own_pmu),
		unit_test_in_dir(one_kind_of_core_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
