#include "libpp/text/metrics_text.h"

#include <inttypes.h>
#include <math.h>

#include "libpp/text/preamble.h"
#include "libpp/text/table.h"

#define VALUE_WIDTH 10
#define IMAGE_WIDTH 18
#define MIN_SYMBOL_WIDTH 30

struct writer {
	const struct pp_output *out;
	const struct pp_metrics *metrics;
	bool long_names;
	int reading_width;
};

static void write_heading(const struct writer *writer)
{
	const struct op_metrics *chosen = &writer->metrics->chosen;
	const char *bold = pp_output_bold(writer->out);
	OP_AUTO_FREE char *lead = op_printable(writer->metrics->lead->name);
	FILE *file = writer->out->file;

	pp_write_preamble(writer->out, writer->metrics->profile, "");
	vec_each(metric, &chosen->list)
		fprintf(file, "%s: %s\n", metric->entry->name, metric->entry->text);
	fprintf(file, "Samples are of %s. A blank means too few samples to tell.\n%s%8s %7s", lead,
		bold, "samples", "%");
	vec_each(metric, &chosen->list)
		fprintf(file, "%*s", VALUE_WIDTH, metric->entry->name);
	fprintf(file, "  %-*s  %-*s symbol name%s\n", writer->reading_width, "reading", IMAGE_WIDTH,
		"image name", pp_output_plain(bold));
}

static void write_row(const struct writer *writer, const struct pp_metric_row *row, uint64_t total)
{
	const struct pp_output *out = writer->out;
	const struct pp_image *image =
		row->row ? &writer->metrics->profile->images.items[row->row->image] : NULL;
	int used = fprintf(out->file, "%8" PRIu64 " %7.2f", row->samples,
			   pp_percent(row->samples, total));
	OP_AUTO_FREE char *image_name = !image ? xstrdup("")
					: writer->long_names
						? xstrdup(image->name)
						: pp_fitted(out, image->short_name, IMAGE_WIDTH);

	for (size_t i = 0; i < writer->metrics->chosen.list.count; i++)
		used += isnan(row->values[i])
				? fprintf(out->file, "%*s", VALUE_WIDTH, "")
				: fprintf(out->file, " %*.2f", VALUE_WIDTH - 1, row->values[i]);
	used += fprintf(out->file, "  %-*s  %-*s ", writer->reading_width, row->reading,
			IMAGE_WIDTH, image_name);

	size_t room = OP_MAX(out->width, (size_t)used + MIN_SYMBOL_WIDTH) - (size_t)used;
	OP_AUTO_FREE char *name = pp_fitted_symbol(out, row->row ? row->row->name : "total",
						   writer->long_names ? SIZE_MAX : room);

	fprintf(out->file, "%s\n", name);
}

void pp_write_metrics(const struct pp_output *out, const struct pp_metrics *metrics,
		      const struct pp_report_style *style)
{
	struct writer writer = { out, metrics, style->long_names, (int)strlen("reading") };

	vec_each(row, &metrics->rows)
		writer.reading_width = OP_MAX(writer.reading_width, (int)strlen(row->reading));
	if (!style->no_header)
		write_heading(&writer);
	vec_each(row, &metrics->rows)
		write_row(&writer, row, metrics->rows.items[metrics->rows.count - 1].samples);
}
