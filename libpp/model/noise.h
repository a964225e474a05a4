/* How far a difference between two sampled counts can be put down to sampling. */
#ifndef PP_MODEL_NOISE_H
#define PP_MODEL_NOISE_H

#include <stdbool.h>
#include <stdint.h>

#include "libop/base/memory.h"

/* Each sample stands for `period` events. */
struct pp_sampled {
	uint64_t samples;
	double period;
};

/* In events. */
struct pp_change {
	double before;
	double after;
	double low; /* of after less before */
	double high;
	double noise; /* a cost that small cannot be told from none */
};

/* In standard deviations: so wide that all of this many intervals hold 95 times in 100, or more. */
double pp_interval_width(size_t comparisons);

struct pp_change pp_change_between(struct pp_sampled before, struct pp_sampled after, double width);

static inline bool pp_change_is_real(const struct pp_change *change)
{
	return change->low > 0 || change->high < 0;
}

/* Whether even the low end of the interval is a growth by more than that share of the old cost. */
static inline bool pp_change_exceeds(const struct pp_change *change, double percent)
{
	return change->low > percent / 100 * OP_MAX(change->before, change->noise);
}

static inline const char *pp_change_verdict(const struct pp_change *change)
{
	return change->low > 0 ? "slower" : change->high < 0 ? "faster" : "noise";
}

#endif
