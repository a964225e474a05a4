/* Samples by application, and within each by binary. No binary is opened for it. */
#ifndef PP_SUMMARY_H
#define PP_SUMMARY_H

#include "libpp/model/profile.h"

struct pp_image_row {
	uint32_t image;
	uint64_t *counts;
};

struct pp_application_row {
	struct pp_image_row total;
	VEC(struct pp_image_row) binaries;
};

struct pp_summary {
	VEC(struct pp_application_row) applications;
	uint64_t *totals;
};

/* By falling count in the first column, or rising if `reverse`. */
void pp_summary_build(struct pp_summary *summary, struct pp_profile *profile, bool reverse);
void pp_summary_free(struct pp_summary *summary);

#endif
