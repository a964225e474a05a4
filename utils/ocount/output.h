/* ocount's blocks of counts, in OProfile's layouts. */
#ifndef UTILS_OCOUNT_OUTPUT_H
#define UTILS_OCOUNT_OUTPUT_H

#include "utils/ocount/counters.h"
#include "utils/ocount/options.h"

/* `duration_ns` is of the whole run; a block of an interval shows the time of day instead. */
void output_block(FILE *file, const struct ocount_options *options, const count_rows *rows,
		  uint64_t duration_ns);

#endif
