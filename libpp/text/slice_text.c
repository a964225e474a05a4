/* opreport --by as text. */
#include "libpp/text/preamble.h"
#include "libpp/text/report.h"
#include "libpp/text/spread.h"
#include "libpp/text/table.h"

struct writer {
	const struct pp_profile *profile;
	const struct pp_slices *slices;
	const struct pp_report_style *style;
	enum pp_field unit;
};

static void write_slice(struct pp_table *table, const struct writer *writer,
			const struct pp_slice *slice)
{
	const struct pp_image *image =
		&writer->profile->images.items[slice->row ? slice->row->image : slice->application];
	const char *name = writer->style->long_names ? image->name : image->short_name;
	OP_AUTO_FREE char *label =
		pp_column_label(&writer->profile->selection.columns, slice->column);

	pp_table_count(table, PP_FIELD_SAMPLES, slice->samples);
	pp_table_percent(table, PP_FIELD_PERCENT,
			 pp_percent(slice->samples, writer->slices->total));
	pp_table_text(table, writer->unit, label);
	pp_table_text(table, slice->row ? PP_FIELD_IMAGE : PP_FIELD_BUSIEST, name);
	if (slice->row && writer->style->lines)
		pp_table_line(table, slice->row->symbol.line, writer->style->long_names);
	if (slice->row)
		pp_table_text(table, PP_FIELD_SYMBOL, slice->row->name);
	pp_table_end_row(table);
}

static void write_rows(struct pp_table *table, void *context)
{
	const struct writer *writer = context;
	bool has_symbols = writer->slices->rows.items[0].row;

	if (!writer->style->no_header) {
		pp_table_heading(table, PP_FIELD_SAMPLES);
		pp_table_heading(table, PP_FIELD_PERCENT);
		pp_table_heading(table, writer->unit);
		pp_table_heading(table, has_symbols ? PP_FIELD_IMAGE : PP_FIELD_BUSIEST);
		if (writer->style->lines)
			pp_table_heading(table, PP_FIELD_LINE);
		if (has_symbols)
			pp_table_heading(table, PP_FIELD_SYMBOL);
		pp_table_end_row(table);
	}
	vec_each(slice, &writer->slices->rows) {
		if (pp_percent(slice->samples, writer->slices->total) >= writer->style->threshold)
			write_slice(table, writer, slice);
	}
}

void pp_write_slices(const struct pp_output *out, const struct pp_profile *profile,
		     const struct pp_slices *slices, const struct pp_report_style *style)
{
	enum pp_axis axis = profile->selection.columns.axis;
	struct writer writer = { profile, slices, style,
				 (enum pp_field)(PP_FIELD_PROCESS + axis - PP_AXIS_TGID) };

	if (!style->no_header)
		pp_write_preamble(out, profile, "");
	pp_table_write(out, style->long_names, write_rows, &writer);
}
