#include <inttypes.h>

#include "libpp/text/preamble.h"
#include "libpp/text/report.h"
#include "libpp/text/spread.h"
#include "libpp/text/table.h"

#define TITLE_WIDTH 17

struct writer {
	const struct pp_output *out;
	const struct pp_profile *profile;
	const struct pp_report_style *style;
	const struct pp_summary *summary;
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

static void write_spread_row(struct pp_table *table, const struct writer *writer,
			     const struct pp_image_row *row, const uint64_t *totals,
			     const char *indent)
{
	const struct pp_image *image = &writer->profile->images.items[row->image];
	OP_AUTO_FREE char *spread = pp_spread_text(writer->profile, row->counts);
	OP_AUTO_FREE char *name =
		concat(indent, writer->style->long_names ? image->name : image->short_name, NULL);
	uint64_t count = pp_counts_lead(writer->profile, row->counts);

	pp_table_count(table, PP_FIELD_SAMPLES, count);
	pp_table_percent(table, PP_FIELD_PERCENT,
			 pp_percent(count, pp_counts_lead(writer->profile, totals)));
	pp_table_text(table, PP_FIELD_SPREAD, spread);
	pp_table_text(table, PP_FIELD_IMAGE, name);
	pp_table_end_row(table);
}

static bool has_dependents(const struct pp_application_row *application)
{
	return application->binaries.count > 1 ||
	       application->binaries.items[0].image != application->total.image;
}

static void write_spread_rows(struct pp_table *table, void *context)
{
	static const enum pp_field headings[] = { PP_FIELD_SAMPLES, PP_FIELD_PERCENT,
						  PP_FIELD_SPREAD, PP_FIELD_IMAGE };
	const struct writer *writer = context;
	const uint64_t *totals = writer->summary->totals;

	if (!writer->style->no_header) {
		for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
			pp_table_heading(table, headings[i]);
		pp_table_end_row(table);
	}
	vec_each(application, &writer->summary->applications) {
		if (!pp_counts_reach(writer->profile, application->total.counts, totals,
				     writer->style->threshold))
			continue;
		write_spread_row(table, writer, &application->total, totals, "");
		for (size_t i = 0; has_dependents(application) && i < application->binaries.count;
		     i++)
			write_spread_row(table, writer, &application->binaries.items[i],
					 writer->style->global_percent ? totals
								       : application->total.counts,
					 "  ");
	}
}

void pp_write_summary(const struct pp_output *out, const struct pp_profile *profile,
		      const struct pp_summary *summary, const struct pp_report_style *style)
{
	struct writer writer = { out, profile, style, summary };

	if (!style->no_header)
		pp_write_preamble(out, profile, "");
	if (profile->is_spread) {
		pp_table_write(out, style->long_names, write_spread_rows, &writer);
		return;
	}
	write_headings(&writer, "");
	vec_each(application, &summary->applications) {
		const struct pp_image_row *total = &application->total;

		if (pp_percent(total->counts[0], summary->totals[0]) < style->threshold)
			continue;
		write_row(&writer, "", total, summary->totals);
		if (!has_dependents(application))
			continue;
		write_headings(&writer, "\t");
		vec_each(binary, &application->binaries)
			write_row(&writer, "\t", binary,
				  style->global_percent ? summary->totals : total->counts);
	}
}
