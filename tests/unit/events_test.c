/* From an event's text to what is sampled, on machines with and without counters. */
#include "libop/events/resolve.h"
#include "tests/unit/unit.h"

static const struct op_event_machine with_counters = { true, 3000000, 100000 };
static const struct op_event_machine without = { false, 3000000, 100000 };

/* The first event; or a zeroed one, with the error as the last thing heard. */
static struct op_event resolve(const struct op_event_machine *described, const char *list,
			       uint64_t hz, struct heard *heard)
{
	OP_CLEANUP(op_event_machine_free) struct op_event_machine copy = *described;
	const struct op_event_machine *machine = &copy;
	op_event_specs specs = { 0 };
	op_events events = { 0 };
	struct op_event first = { 0 };

	assert_true(op_event_table_load(&copy.table, &heard->last));
	if ((!list || op_event_specs_parse(list, true, &specs, &heard->last)) &&
	    op_events_resolve(machine, &specs, hz, &events, &heard->notifier, &heard->last))
		first = events.items[0];
	vec_free(&specs);
	vec_free(&events);
	return first;
}

static void the_default_is_cycles_or_else_the_timer(UNUSED_STATE)
{
	HEARD(heard);
	struct op_event event = resolve(&with_counters, NULL, 1000, &heard);

	assert_true(op_event_is_cycles(&event));
	assert_int_equal(event.count, 3000000);
	assert_int_equal(heard.count, 0);
	event = resolve(&without, NULL, 0, &heard);
	assert_int_equal(event.count, 1000000000 / OP_DEFAULT_HZ);
	assert_has(heard.last.text, "using the timer");
}

static void the_timer_stands_in_at_a_like_rate_within_bounds(UNUSED_STATE)
{
	HEARD(heard);
	struct op_event event = resolve(&without, "CPU_CLK_UNHALTED:1500000", 0, &heard);

	assert_int_equal(event.count, 500000);
	assert_string_equal(event.replaced_name, "CPU_CLK_UNHALTED");
	assert_int_equal(resolve(&without, "CPU_CYCLES:10000", 0, &heard).count, 250000);
	assert_int_equal(resolve(&without, "cycles:900000000000", 0, &heard).count, 100000000);
}

static void a_low_count_is_raised_with_a_notice(UNUSED_STATE)
{
	HEARD(heard);

	assert_int_equal(resolve(&with_counters, "CPU_CYCLES:10", 0, &heard).count, 30000);
	assert_has(heard.last.text, "perf_event_max_sample_rate");
}

static void empty_fields_keep_their_places(UNUSED_STATE)
{
	HEARD(heard);
	struct op_event event = resolve(&without, " timer:100000::0:1 ", 0, &heard);

	assert_true(event.user && !event.kernel);
}

static void bad_events_name_their_fault(UNUSED_STATE)
{
	static const char *const cases[][2] = { { "TIMER:x", "not a whole number" },
						{ "TIMER:1:0:0:0", "neither mode" },
						{ "TIMER:1:0:2", "0 or 1" },
						{ "TIMER:1:5", "no unit mask" },
						{ "CACHE_MISSES", "no hardware counters" },
						{ ",", "empty" },
						{ "A:1:2:1:1:1", "not of the form" } };
	HEARD(heard);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(resolve(&without, cases[i][0], 0, &heard).count, 0);
		assert_has(heard.last.text, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_default_is_cycles_or_else_the_timer),
		cmocka_unit_test(the_timer_stands_in_at_a_like_rate_within_bounds),
		cmocka_unit_test(a_low_count_is_raised_with_a_notice),
		cmocka_unit_test(empty_fields_keep_their_places),
		cmocka_unit_test(bad_events_name_their_fault),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
