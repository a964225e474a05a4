#include "libpp/text/timeline_text.h"

#include <inttypes.h>

#include "libpp/text/preamble.h"
#include "libpp/text/table.h"

#define BAR_CELLS 16
#define EIGHTHS 8
#define TOP_FUNCTIONS 3
#define NAME_WIDTH 40

/* By the rate, since the first and last slices are short. */
static double rate_of(const struct pp_time_row *row)
{
	return (double)row->samples / (double)OP_MAX(row->time.until_ms - row->time.from_ms, 1000);
}

static void write_bar(const struct pp_output *out, double share)
{
	static const char *const parts[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
	int left = OP_MAX((int)(share * BAR_CELLS * EIGHTHS + 0.5), 1);

	for (int cell = 0; cell < BAR_CELLS; cell++, left -= EIGHTHS)
		fputs(parts[OP_MIN(OP_MAX(left, 0), EIGHTHS)], out->file);
	fputc(' ', out->file);
}

/* On a terminal, as many as fit. */
static void write_top(const struct pp_output *out, const struct pp_time_row *row,
		      const struct pp_report_style *style, size_t used)
{
	for (size_t i = 0; i < OP_MIN(row->functions.count, TOP_FUNCTIONS); i++) {
		const struct pp_time_function *function = &row->functions.items[i];
		double percent = pp_percent(function->samples, row->samples);
		OP_AUTO_FREE char *name = pp_fitted_symbol(
			out, function->name, style->long_names ? SIZE_MAX : NAME_WIDTH);
		OP_AUTO_FREE char *text = op_format("%s%.0f%% %s", i ? ", " : "", percent, name);

		used += strlen(text);
		if (percent < OP_MAX(style->threshold, i ? 1 : 0) ||
		    (i && out->is_terminal && !style->long_names && used > out->width))
			break;
		fputs(text, out->file);
	}
}

static void write_all(const struct pp_output *out, const struct pp_timeline *timeline,
		      const struct pp_time_row *row, const struct pp_report_style *style)
{
	vec_each(function, &row->functions) {
		const struct pp_image *image = &timeline->profile->images.items[function->image];
		double percent = pp_percent(function->samples, row->samples);

		if (percent >= style->threshold)
			fprintf(out->file, "\n  %-8" PRIu64 " %s  %-24s %s", function->samples,
				pp_percent_text(percent).text,
				style->long_names ? image->name : image->short_name,
				function->name);
	}
}

void pp_write_timeline(const struct pp_output *out, const struct pp_timeline *timeline,
		       const struct pp_report_style *style, bool lists_all)
{
	const char *bold = pp_output_bold(out);
	size_t bar_width = out->is_terminal ? BAR_CELLS + 1 : 0;
	double highest = 0;

	vec_each(row, &timeline->rows)
		highest = OP_MAX(highest, rate_of(row));
	if (!style->no_header) {
		pp_write_preamble(out, timeline->profile, "");
		fprintf(out->file, "%s%-19s %7s %8s  %*s%s%s\n", bold, "time", "seconds", "samples",
			(int)bar_width, "", lists_all ? "" : "top functions",
			pp_output_plain(bold));
	}
	vec_each(row, &timeline->rows) {
		int used = fprintf(
			out->file, "%s %7.1f %8" PRIu64 "  ", op_time_text(row->time.from_ms).text,
			(double)(row->time.until_ms - row->time.from_ms) / 1000, row->samples);

		if (out->is_terminal)
			write_bar(out, rate_of(row) / highest);
		if (lists_all)
			write_all(out, timeline, row, style);
		else
			write_top(out, row, style, (size_t)used + bar_width);
		fputc('\n', out->file);
	}
}
