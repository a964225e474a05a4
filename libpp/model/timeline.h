/* The samples of one event by slice of time, and in each by function. */
#ifndef PP_MODEL_TIMELINE_H
#define PP_MODEL_TIMELINE_H

#include "libpp/model/naming.h"

struct pp_time_function {
	uint32_t image;
	const char *name; /* printable */
	uint64_t samples;
};

struct pp_time_row {
	struct op_span time;
	uint64_t samples;
	VEC(struct pp_time_function) functions; /* busiest first */
};

struct pp_timeline {
	const struct pp_profile *profile;
	VEC(struct pp_time_row) rows; /* in order */
	uint64_t total;
};

/* The selection's contexts must have kept their times. */
bool pp_timeline_build(struct pp_timeline *timeline, struct pp_profile *profile,
		       const struct pp_naming *naming, struct op_error *err);
void pp_timeline_free(struct pp_timeline *timeline);

#endif
