#include "libpp/model/noise.h"

#include <math.h>

/* Below the 5% that is promised, since the intervals are approximate. */
#define FALSE_ALARMS 0.035

/* Bonferroni's correction, and the normal distribution's tail by bisection. */
double pp_interval_width(size_t comparisons)
{
	double low = 0, high = 10;

	for (int i = 0; i < 50; i++) {
		double middle = (low + high) / 2;

		if (erfc(middle / M_SQRT2) > FALSE_ALARMS / (double)comparisons)
			low = middle;
		else
			high = middle;
	}
	return high;
}

/* How far the true cost may lie to one side (-1 or 1): the score interval of a Poisson count. */
static double reach(struct pp_sampled count, double width, int side)
{
	return count.period *
	       (width * sqrt((double)count.samples + width * width / 4) + side * width * width / 2);
}

/* The two intervals are joined by the method of variance estimates recovery. */
struct pp_change pp_change_between(struct pp_sampled before, struct pp_sampled after, double width)
{
	struct pp_change change = { (double)before.samples * before.period,
				    (double)after.samples * after.period,
				    .noise = width * width * before.period };
	double difference = change.after - change.before;

	change.low = difference - hypot(reach(after, width, -1), reach(before, width, 1));
	change.high = difference + hypot(reach(after, width, 1), reach(before, width, -1));
	return change;
}
