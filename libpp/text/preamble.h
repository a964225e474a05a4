/* The lines above a report that say what was measured, and what its columns are. */
#ifndef PP_PREAMBLE_H
#define PP_PREAMBLE_H

#include "libpp/model/profile.h"
#include "libpp/text/output.h"

/* `prefix` starts every line. */
void pp_write_preamble(const struct pp_output *out, const struct pp_profile *profile,
		       const char *prefix);

/* Such as "TIMER:1003009" or "cpu:3", for the caller to free. */
char *pp_column_title(const struct pp_columns *columns, size_t position);

#endif
