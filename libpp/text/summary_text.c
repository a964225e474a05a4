#include <inttypes.h>

#include "libpp/text/preamble.h"
#include "libpp/text/report.h"

#define TITLE_WIDTH 17

struct writer {
	const struct pp_output *out;
	const struct pp_profile *profile;
	const struct pp_report_style *style;
};

static void write_repeated(const struct writer *writer, const char *indent, const char *text)
{
	fputs(indent, writer->out->file);
	for (size_t i = 0; i < pp_column_count(writer->profile); i++)
		fputs(text, writer->out->file);
	fputc('\n', writer->out->file);
}

static void write_headings(const struct writer *writer, const char *indent)
{
	FILE *file = writer->out->file;

	if (writer->style->no_header)
		return;
	fputs(indent, file);
	for (size_t i = 0; i < pp_column_count(writer->profile); i++) {
		OP_AUTO_FREE char *title = pp_column_title(&writer->profile->selection.columns, i);

		if (strlen(title) > TITLE_WIDTH)
			fprintf(file, "%.*s...|", TITLE_WIDTH - 3, title);
		else
			fprintf(file, "%*s|", TITLE_WIDTH, title);
	}
	fputc('\n', file);
	write_repeated(writer, indent, "  samples|      %|");
	write_repeated(writer, indent, "------------------");
}

static void write_row(const struct writer *writer, const char *indent,
		      const struct pp_image_row *row, const uint64_t *totals)
{
	const struct pp_image *image = &writer->profile->images.items[row->image];
	FILE *file = writer->out->file;

	fputs(indent, file);
	for (size_t i = 0; i < pp_column_count(writer->profile); i++) {
		double percent = pp_percent(row->counts[i], totals[i]);
		const char *heat = pp_output_heat(writer->out, percent);

		fprintf(file, "%9" PRIu64 " %s%s%s ", row->counts[i], heat,
			pp_percent_text(percent).text, pp_output_plain(heat));
	}
	fprintf(file, "%s\n", writer->style->long_names ? image->name : image->short_name);
}

void pp_write_summary(const struct pp_output *out, const struct pp_profile *profile,
		      const struct pp_summary *summary, const struct pp_report_style *style)
{
	const struct writer writer = { out, profile, style };

	if (!style->no_header)
		pp_write_preamble(out, profile, "");
	write_headings(&writer, "");
	vec_each(application, &summary->applications) {
		const struct pp_image_row *total = &application->total;

		if (pp_percent(total->counts[0], summary->totals[0]) < style->threshold)
			continue;
		write_row(&writer, "", total, summary->totals);
		if (application->binaries.count == 1 &&
		    application->binaries.items[0].image == total->image)
			continue;
		write_headings(&writer, "\t");
		vec_each(binary, &application->binaries)
			write_row(&writer, "\t", binary,
				  style->global_percent ? summary->totals : total->counts);
	}
}
