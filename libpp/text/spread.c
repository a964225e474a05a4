#include "libpp/text/spread.h"

#include <math.h>

#include "libpp/text/preamble.h"

#define COLUMN_WIDTH 18
#define ROOM_FOR_NAMES 40
#define MAX_BARS 16

bool pp_needs_spread(const struct pp_output *out, const struct pp_profile *profile)
{
	return out->is_terminal && profile->selection.columns.axis != PP_AXIS_EVENT &&
	       pp_column_count(profile) > 2 &&
	       pp_column_count(profile) * COLUMN_WIDTH + ROOM_FOR_NAMES > out->width;
}

char *pp_column_label(const struct pp_columns *columns, size_t position)
{
	OP_AUTO_FREE char *title = pp_column_title(columns, position);
	OP_AUTO_FREE char *name = op_printable(
		columns->axis >= PP_AXIS_CPU ? "" : columns->list.items[position].thread_name);

	return *name ? op_format("%s (%s)", title, name) : xstrdup(title);
}

/* A bar is the highest of its columns, against the highest of all. */
static char *draw_bars(const uint64_t *counts, size_t count, uint64_t highest)
{
	static const char *const heights[] = { "·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	size_t bars = OP_MIN(count, MAX_BARS);
	char *text = xstrdup("");

	for (size_t bar = 0; bar < bars; bar++) {
		uint64_t most = 0;

		for (size_t i = bar * count / bars; i < (bar + 1) * count / bars; i++)
			most = OP_MAX(most, counts[i]);
		text = reconcat(text, text,
				heights[(size_t)ceil(pp_percent(most, highest) * 8 / 100)], NULL);
	}
	return text;
}

char *pp_spread_text(const struct pp_profile *profile, const uint64_t *counts)
{
	size_t count = pp_column_count(profile), busiest = 0, used = 0;

	for (size_t i = 0; i < count; i++) {
		busiest = counts[i] > counts[busiest] ? i : busiest;
		used += counts[i] > 0;
	}

	OP_AUTO_FREE char *bars = draw_bars(counts, count, counts[busiest]);
	OP_AUTO_FREE char *label = pp_column_label(&profile->selection.columns, busiest);

	return op_format("%s %3zu/%zu %3.0f%% %s", bars, used, count,
			 pp_percent(counts[busiest], pp_counts_lead(profile, counts)), label);
}
