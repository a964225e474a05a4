#include "libpp/text/comparison_text.h"

#include <inttypes.h>

#include "libop/events/resolve.h"
#include "libpp/text/table.h"

#define IMAGE_WIDTH 20
#define SYMBOL_COLUMN 96
#define MIN_SYMBOL_WIDTH 24

struct writer {
	const struct pp_output *out;
	const struct pp_comparison *comparison;
	double unit; /* events in one of the units that are shown */
	bool long_names;
};

static void write_names(const struct writer *writer, const struct pp_symbol_row *row)
{
	const struct pp_output *out = writer->out;
	const struct pp_image *image = &writer->comparison->profile->images.items[row->image];
	size_t room = OP_MAX(out->width, SYMBOL_COLUMN + MIN_SYMBOL_WIDTH) - SYMBOL_COLUMN;
	OP_AUTO_FREE char *image_name = writer->long_names
						? xstrdup(image->name)
						: pp_fitted(out, image->short_name, IMAGE_WIDTH);
	OP_AUTO_FREE char *name =
		pp_fitted_symbol(out, row->name, writer->long_names ? SIZE_MAX : room);

	fprintf(out->file, "%-*s %s\n", IMAGE_WIDTH, image_name, name);
}

static void write_row(const struct writer *writer, const struct pp_compared *compared)
{
	const struct pp_change *change = &compared->change;
	bool is_real = pp_change_is_real(change);
	const char *verdict = pp_change_verdict(change);
	const char *colour = !writer->out->colour || !is_real ? ""
			     : change->low > 0		      ? "\033[1;31m"
							      : "\033[1;32m";
	OP_AUTO_FREE char *interval = op_format("%+.1f to %+.1f", change->low / writer->unit,
						change->high / writer->unit);
	OP_AUTO_FREE char *relative =
		change->before > 0
			? op_format("%+.1f%%", 100 * (change->after / change->before - 1))
			: xstrdup("new");

	fprintf(writer->out->file, "%10.1f %10.1f %+10.1f %9s %22s  %s%-7s%s ",
		change->before / writer->unit, change->after / writer->unit,
		(change->after - change->before) / writer->unit, relative, interval, colour,
		verdict, pp_output_plain(colour));
	if (compared->row)
		write_names(writer, compared->row);
	else
		fprintf(writer->out->file, "%*s total\n", IMAGE_WIDTH, "");
}

static double unit_for(const struct op_event *event)
{
	if (event->count >= 100000 || (op_event_is_clock(event) && event->count))
		return 1e6;
	return event->count >= 100 ? 1e3 : 1;
}

static void write_heading(const struct pp_output *out, const struct pp_comparison *comparison,
			  double unit)
{
	const struct op_event *event = comparison->event;
	OP_AUTO_FREE char *name = op_printable(event->name);
	const char *bold = pp_output_bold(out);

	if (op_event_is_clock(event) && event->count)
		fputs("Costs are milliseconds of CPU time", out->file);
	else
		fprintf(out->file, "Costs are %s%s %s",
			unit > 1e3 ? "millions of "
			: unit > 1 ? "thousands of "
				   : "",
			name, event->count ? "events" : "samples");
	fprintf(out->file,
		", from %" PRIu64 " old and %" PRIu64 " new samples.\n"
		"All intervals hold together with 95%% confidence. \"noise\" is within sampling "
		"error.\n"
		"%s%10s %10s %10s %9s %22s  %-7s %-20s %s%s\n",
		comparison->total.old_samples, comparison->total.new_samples, bold, "old", "new",
		"change", "%", "interval", "verdict", "image name", "symbol name",
		pp_output_plain(bold));
}

void pp_write_comparison(const struct pp_output *out, const struct pp_comparison *comparison,
			 const struct pp_report_style *style)
{
	const struct writer writer = { out, comparison, unit_for(comparison->event),
				       style->long_names };
	const struct pp_compared *total = &comparison->total;
	size_t hidden = 0;

	if (!style->no_header)
		write_heading(out, comparison, writer.unit);
	vec_each(row, &comparison->rows) {
		if (pp_compared_reaches(comparison, row, style->threshold))
			write_row(&writer, row);
		else
			hidden++;
	}
	write_row(&writer, total);
	if (hidden && !style->no_header)
		fprintf(out->file,
			"%zu more, below %g%% and within sampling error, are not shown.\n", hidden,
			style->threshold);
}
