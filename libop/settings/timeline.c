#include "libop/settings/timeline.h"

#include <string.h>

#include "libop/base/text.h"
#include "libop/base/times.h"

static bool parse_seconds(const char *text, uint64_t *seconds)
{
	int64_t ms;

	if (!op_duration_parse(text, &ms) || ms % 1000)
		return false;
	*seconds = (uint64_t)ms / 1000;
	return true;
}

/* Someone who means 7 days by "7" would lose the week. */
static bool parse_keep(const char *text, uint64_t *seconds)
{
	return parse_seconds(text, seconds) && (!*seconds || text[strspn(text, "0123456789. ")]);
}

bool op_timeline_parse(const char *const texts[3], struct op_timeline *timeline,
		       struct op_error *err)
{
	if (texts[0] && (!parse_seconds(texts[0], &timeline->slice_seconds) ||
			 timeline->slice_seconds > OP_MAX_SLICE_SECONDS))
		return op_fail(err,
			       "--timeline \"%s\": give whole seconds, from 1 to %d; or 0 for none",
			       texts[0], OP_MAX_SLICE_SECONDS);
	if (texts[1] && !parse_keep(texts[1], &timeline->keep_seconds))
		return op_fail(err,
			       "--keep \"%s\": give a time with its unit, such as 30m, 12h or 7d; "
			       "or 0 for ever",
			       texts[1]);
	if (texts[2] && (!op_parse_size(texts[2], &timeline->max_bytes) ||
			 (timeline->max_bytes && timeline->max_bytes < OP_MIN_TIMELINE_BYTES)))
		return op_fail(err,
			       "--max-size \"%s\": give a size of at least 1M, such as 500M or 2G; "
			       "or 0 for no limit",
			       texts[2]);
	return true;
}

bool op_timeline_check(const struct op_timeline *timeline, struct op_error *err)
{
	return timeline->slice_seconds || !(timeline->keep_seconds || timeline->max_bytes) ||
	       op_fail(err, "--keep and --max-size drop old slices; add --timeline=SECONDS");
}
