#include "libpp/text/comparison_text.h"

#include <inttypes.h>

#include "libop/events/resolve.h"
#include "libpp/text/table.h"

#define VERDICT_WIDTH 7
#define IMAGE_WIDTH 20
#define FAIR_SYMBOL_WIDTH 30
#define MIN_SYMBOL_WIDTH 18

enum figure {
	OLD,
	NEW,
	CHANGE,
	RELATIVE,
	INTERVAL,
	FIGURE_COUNT
};

static const struct {
	const char *heading;
	size_t piped_width;
} figures[FIGURE_COUNT] = {
	[OLD] = { "old", 10 },	 [NEW] = { "new", 10 },		  [CHANGE] = { "change", 10 },
	[RELATIVE] = { "%", 9 }, [INTERVAL] = { "interval", 22 },
};

struct writer {
	const struct pp_output *out;
	const struct pp_comparison *comparison;
	const struct pp_report_style *style;
	double unit;		     /* events in one of the units that are shown */
	size_t widths[FIGURE_COUNT]; /* here and below, 0 leaves the column out */
	size_t image_width;
};

static char *figure_text(const struct pp_change *change, enum figure figure, double unit)
{
	switch (figure) {
	case OLD:
		return op_format("%.1f", change->before / unit);
	case NEW:
		return op_format("%.1f", change->after / unit);
	case CHANGE:
		return op_format("%+.1f", (change->after - change->before) / unit);
	case RELATIVE:
		return change->before > 0
			       ? op_format("%+.1f%%", 100 * (change->after / change->before - 1))
			       : xstrdup("new");
	default:
		return op_format("%+.1f to %+.1f", change->low / unit, change->high / unit);
	}
}

static bool is_shown(const struct writer *writer, const struct pp_compared *compared)
{
	return pp_compared_reaches(writer->comparison, compared, writer->style->threshold);
}

static const struct pp_image *image_of(const struct writer *writer, const struct pp_symbol_row *row)
{
	return &writer->comparison->profile->images.items[row->image];
}

static size_t symbol_room(const struct writer *writer)
{
	size_t used = 1 + VERDICT_WIDTH + 1 + (writer->image_width ? writer->image_width + 1 : 0);

	for (size_t i = 0; i < FIGURE_COUNT; i++)
		used += writer->widths[i] ? writer->widths[i] + 1 : 0;
	return writer->out->width - OP_MIN(used, writer->out->width);
}

static void widen_for(struct writer *writer, const struct pp_compared *compared)
{
	for (enum figure i = 0; i < FIGURE_COUNT; i++) {
		OP_AUTO_FREE char *text = figure_text(&compared->change, i, writer->unit);
		size_t width = OP_MAX(strlen(text), strlen(figures[i].heading)) + 1;

		writer->widths[i] = OP_MAX(writer->widths[i], width);
	}
	if (compared->row) {
		size_t width =
			OP_MIN(strlen(image_of(writer, compared->row)->short_name), IMAGE_WIDTH);

		writer->image_width = OP_MAX(writer->image_width, width);
	}
}

/* The function's name matters most, so a narrow terminal loses the image, and then the costs. */
static void fit_to_terminal(struct writer *writer)
{
	writer->image_width = strlen("image name");
	widen_for(writer, &writer->comparison->total);
	vec_each(row, &writer->comparison->rows) {
		if (is_shown(writer, row))
			widen_for(writer, row);
	}
	if (writer->style->long_names)
		return;
	if (symbol_room(writer) < FAIR_SYMBOL_WIDTH)
		writer->image_width = 0;
	if (symbol_room(writer) < MIN_SYMBOL_WIDTH)
		writer->widths[OLD] = writer->widths[NEW] = 0;
}

static void lay_out(struct writer *writer)
{
	if (writer->out->is_terminal) {
		fit_to_terminal(writer);
		return;
	}
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		writer->widths[i] = figures[i].piped_width;
	writer->image_width = IMAGE_WIDTH;
}

/* A negative width aligns to the left. */
static void write_cell(const struct writer *writer, int width, const char *text)
{
	if (width)
		fprintf(writer->out->file, "%*s ", width, text);
}

static void write_names(const struct writer *writer, const struct pp_symbol_row *row)
{
	const struct pp_output *out = writer->out;
	const struct pp_image *image = image_of(writer, row);
	bool keeps_whole = writer->style->long_names;
	size_t room = OP_MAX(symbol_room(writer), MIN_SYMBOL_WIDTH);
	OP_AUTO_FREE char *image_name =
		keeps_whole ? xstrdup(image->name) : pp_fitted(out, image->short_name, IMAGE_WIDTH);
	/* Unnamed code goes by its image's path, of which the end matters. */
	const char *name = writer->image_width || row->symbol.name ? row->name : image->short_name;
	OP_AUTO_FREE char *fitted = pp_fitted_symbol(out, name, keeps_whole ? SIZE_MAX : room);

	write_cell(writer, -(int)writer->image_width, image_name);
	fprintf(out->file, "%s\n", fitted);
}

static void write_row(const struct writer *writer, const struct pp_compared *compared)
{
	const struct pp_change *change = &compared->change;
	const char *colour = !writer->out->colour || !pp_change_is_real(change) ? ""
			     : change->low > 0					? "\033[1;31m"
										: "\033[1;32m";

	for (enum figure i = 0; i < FIGURE_COUNT; i++) {
		OP_AUTO_FREE char *text = figure_text(change, i, writer->unit);

		write_cell(writer, (int)writer->widths[i], text);
	}
	fprintf(writer->out->file, " %s%-*s%s ", colour, VERDICT_WIDTH, pp_change_verdict(change),
		pp_output_plain(colour));
	if (compared->row) {
		write_names(writer, compared->row);
	} else {
		write_cell(writer, (int)writer->image_width, "");
		fputs("total\n", writer->out->file);
	}
}

static double unit_for(const struct op_event *event)
{
	if (event->count >= 100000 || (op_event_is_clock(event) && event->count))
		return 1e6;
	return event->count >= 100 ? 1e3 : 1;
}

static void write_preamble(FILE *file, const struct pp_comparison *comparison, double unit)
{
	const struct op_event *event = comparison->event;
	OP_AUTO_FREE char *name = op_printable(event->name);

	if (op_event_is_clock(event) && event->count)
		fputs("Costs are milliseconds of CPU time", file);
	else
		fprintf(file, "Costs are %s%s %s",
			unit > 1e3 ? "millions of "
			: unit > 1 ? "thousands of "
				   : "",
			name, event->count ? "events" : "samples");
	fprintf(file,
		", from %" PRIu64 " old and %" PRIu64 " new samples.\n"
		"All intervals hold together with 95%% confidence. \"noise\" is within sampling "
		"error.\n",
		comparison->total.old_samples, comparison->total.new_samples);
}

static void write_heading(const struct writer *writer)
{
	FILE *file = writer->out->file;
	const char *bold = pp_output_bold(writer->out);

	write_preamble(file, writer->comparison, writer->unit);
	fputs(bold, file);
	for (size_t i = 0; i < FIGURE_COUNT; i++)
		write_cell(writer, (int)writer->widths[i], figures[i].heading);
	fputs(" verdict ", file);
	write_cell(writer, -(int)writer->image_width, "image name");
	fprintf(file, "symbol name%s\n", pp_output_plain(bold));
}

void pp_write_comparison(const struct pp_output *out, const struct pp_comparison *comparison,
			 const struct pp_report_style *style)
{
	struct writer writer = { out, comparison, style, unit_for(comparison->event) };
	size_t hidden = 0;

	lay_out(&writer);
	if (!style->no_header)
		write_heading(&writer);
	vec_each(row, &comparison->rows) {
		if (is_shown(&writer, row))
			write_row(&writer, row);
		else
			hidden++;
	}
	write_row(&writer, &comparison->total);
	if (hidden && !style->no_header)
		fprintf(out->file,
			"%zu more, below %g%% and within sampling error, are not shown.\n", hidden,
			style->threshold);
}
