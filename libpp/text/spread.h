/* For more CPUs or threads than a terminal has room for: one total, and how it is spread. */
#ifndef PP_TEXT_SPREAD_H
#define PP_TEXT_SPREAD_H

#include "libpp/model/profile.h"
#include "libpp/text/output.h"

/* Whether the columns are of CPUs or threads, and do not fit. */
bool pp_needs_spread(const struct pp_output *out, const struct pp_profile *profile);

/* Bars over the columns, how many have samples, and the busiest. The caller frees it. */
char *pp_spread_text(const struct pp_profile *profile, const uint64_t *counts);

/* Such as "cpu:3" or "tid:12 (worker)", for the caller to free. */
char *pp_column_label(const struct pp_columns *columns, size_t position);

#endif
