/* gprof's gmon.out, for one image and one column. */
#ifndef PP_EXPORT_GMON_H
#define PP_EXPORT_GMON_H

#include "libpp/model/symbols.h"

/* Whether there is something to write, and the format can hold it. Call it first. */
bool pp_gmon_check(const struct pp_image *binary, const struct pp_symbols *symbols,
		   double threshold, struct op_error *err);

/* `symbols` has details, and `graph` arcs. Symbols below `threshold` percent get no samples. */
void pp_write_gmon(FILE *file, const struct pp_image *binary, const struct pp_symbols *symbols,
		   const struct pp_symbols *graph, double threshold,
		   const struct op_notifier *notifier);

#endif
