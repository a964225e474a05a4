/* The choices about a recording that is kept by time. */
#ifndef OP_SETTINGS_TIMELINE_H
#define OP_SETTINGS_TIMELINE_H

#include <stdint.h>

#include "libop/base/error.h"

/* A slice lies in the directory of the hour in which it starts, and a query looks one hour back. */
#define OP_MAX_SLICE_SECONDS 3600
#define OP_MIN_TIMELINE_BYTES (UINT64_C(1) << 20)

/* Zeroed: no timeline, and no limits. */
struct op_timeline {
	uint64_t slice_seconds;
	uint64_t keep_seconds;
	uint64_t max_bytes;
};

/* The values of --timeline, --keep and --max-size. One that is NULL stays as it is. */
bool op_timeline_parse(const char *const texts[3], struct op_timeline *timeline,
		       struct op_error *err);

/* That a limit needs a timeline. */
bool op_timeline_check(const struct op_timeline *timeline, struct op_error *err);

#endif
