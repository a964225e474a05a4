/* The statistics of --compare, on seeded counts. */
#include <math.h>

#include "libpp/model/noise.h"
#include "tests/unit/unit.h"

#define FUNCTIONS 100
#define TRIALS 2000

/* The arrivals of a Poisson process within `mean`. */
static uint64_t draw(double mean, unsigned short *seed)
{
	uint64_t count = 0;

	for (double time = -log(1 - erand48(seed)); time < mean; time -= log(1 - erand48(seed)))
		count++;
	return count;
}

/* Costs fall off as real profiles' do. The first function's grows by `factor`. */
static int count_alarms(double top_cost, double old_period, double factor, bool *first_found)
{
	unsigned short seed[] = { 1, 2, 3 };
	int alarms = 0;

	*first_found = true;
	for (int trial = 0; trial < TRIALS; trial++) {
		double width = pp_interval_width(FUNCTIONS);
		bool any = false;

		for (int function = 0; function < FUNCTIONS; function++) {
			double cost = top_cost / (function + 1), growth = function ? 1 : factor;
			struct pp_change change = pp_change_between(
				(struct pp_sampled){ draw(cost / old_period, seed), old_period },
				(struct pp_sampled){ draw(cost * growth, seed), 1 }, width);
			double truth = cost * (growth - 1);

			any |= truth < change.low || truth > change.high;
			*first_found &= function || pp_change_is_real(&change);
		}
		alarms += any;
	}
	return alarms;
}

static void equal_profiles_rarely_raise_an_alarm(UNUSED_STATE)
{
	bool found;

	assert_in_range(count_alarms(1000, 1, 1, &found), 1, TRIALS / 20);
	assert_in_range(count_alarms(30, 1, 1, &found), 0, TRIALS / 20);
	assert_in_range(count_alarms(1000, 4, 1, &found), 0, TRIALS / 20);
}

static void a_real_change_is_found_and_its_interval_holds(UNUSED_STATE)
{
	bool found;

	assert_in_range(count_alarms(1000, 1, 1.5, &found), 0, TRIALS / 20);
	assert_true(found);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(equal_profiles_rarely_raise_an_alarm),
		cmocka_unit_test(a_real_change_is_found_and_its_interval_holds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
