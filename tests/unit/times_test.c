/* Ranges of time as they are typed, and slices across steps of the clock. */
#include "daemon/count/slicer.h"
#include "tests/unit/unit.h"

/* 2026-03-29 12:00 in central Europe, whose clocks went forward that night. */
#define NOW INT64_C(1774778400000)

static struct op_span parsed(const char *text)
{
	struct op_time_range range;
	struct op_error err;

	setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
	tzset();
	if (!op_time_range_parse(text, NOW, &range, &err))
		return (struct op_span){ 0 };
	return op_time_range_from(&range, NOW - 100000);
}

static void ranges_mean_what_they_say(UNUSED_STATE)
{
	static const char *const cases[][2] = {
		{ "-10m..now", "2026-03-29 11:50:00 to 12:00:00" },
		{ "-1h30m .. -90", "2026-03-29 10:30:00 to 11:58:30" },
		{ "03:10..03:15", "2026-03-29 03:10:00 to 03:15:00" },
		{ "09:00..24:00", "2026-03-29 09:00:00 to 2026-03-30 00:00:00" },
		{ "3:12", "2026-03-29 03:12:00 to 03:13:00" },
		{ "23:50..00:10:30", "2026-03-28 23:50:00 to 2026-03-29 00:10:30" },
		{ "2026-03-29", "2026-03-29 00:00:00 to 2026-03-30 00:00:00" },
		{ "2026-01-31T03:10..03:15", "2026-01-31 03:10:00 to 03:15:00" },
		{ "2026-01-31 03:10Z..2026-01-31t06:00:00+02:00",
		  "2026-01-31 04:10:00 to 05:00:00" },
		{ "2026-01-31T03:10:00.000Z..2026-01-31T06:00:00,123456789+02:00",
		  "2026-01-31 04:10:00 to 05:00:00" },
		{ "Yesterday", "2026-03-28 00:00:00 to 2026-03-29 00:00:00" },
		{ "yesterdayT09:00..10:00", "2026-03-28 09:00:00 to 10:00:00" },
		{ "+2s..+1.5m", "2026-03-29 11:58:22 to 11:59:50" },
		{ "@1774778400..@1774778460", "2026-03-29 12:00:00 to 12:01:00" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_string_equal(op_span_text(parsed(cases[i][0])).text, cases[i][1]);
	assert_true(parsed("-10m").until_ms > NOW);
}

static void the_last_seconds_take_the_longer_slice_that_they_lie_in(UNUSED_STATE)
{
	assert_true(op_span_takes(parsed("-10s"), (struct op_span){ NOW - 50000, NOW - 900 }));
	assert_false(op_span_takes(parsed("-10s"), (struct op_span){ NOW - 110000, NOW - 50000 }));
}

static void nonsense_is_refused(UNUSED_STATE)
{
	static const char *const cases[] = {
		"",	      "..",	  "10m",     "-10x",	    "25:00",
		"2026-02-30", "+5s..+2s", "-1.2.3s", "03:10..soon", "-99999999999999999999w"
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_int_equal(parsed(cases[i]).until_ms, 0);
}

static void ranges_side_by_side_share_no_slice(UNUSED_STATE)
{
	const struct op_span slice = { 60003, 120005 };

	for (int64_t border = 60000; border <= 120000; border += 500)
		assert_int_equal(op_span_takes((struct op_span){ 0, border }, slice) +
					 op_span_takes((struct op_span){ border, 600000 }, slice),
				 1);
	assert_true(op_span_takes((struct op_span){ 61000, 62000 }, slice));
	assert_false(op_span_takes((struct op_span){ 120000, 121000 }, slice));
}

static void a_step_of_the_clock_ends_the_slice_and_does_not_stretch_it(UNUSED_STATE)
{
	struct slicer slicer = { 60 * OP_NS_PER_S, true };

	slicer_begin(&slicer, (struct slicer_time){ 5 * OP_NS_PER_S, 6020 * OP_NS_PER_S });
	assert_int_equal(slicer.due_ns, 45 * OP_NS_PER_S);
	assert_false(slicer_is_due(&slicer,
				   (struct slicer_time){ 15 * OP_NS_PER_S, 6030 * OP_NS_PER_S }));
	assert_true(slicer_is_due(&slicer,
				  (struct slicer_time){ 15 * OP_NS_PER_S, 9000 * OP_NS_PER_S }));
	assert_true(slicer_is_due(&slicer,
				  (struct slicer_time){ 15 * OP_NS_PER_S, 100 * OP_NS_PER_S }));
	assert_in_range(slicer_span(&slicer, 15 * OP_NS_PER_S).until_ms, 6030000, 6030001);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ranges_mean_what_they_say),
		cmocka_unit_test(the_last_seconds_take_the_longer_slice_that_they_lie_in),
		cmocka_unit_test(nonsense_is_refused),
		cmocka_unit_test(ranges_side_by_side_share_no_slice),
		cmocka_unit_test(a_step_of_the_clock_ends_the_slice_and_does_not_stretch_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
