#include <inttypes.h>
#include <math.h>

#include "libpp/model/call_graph.h"
#include "libpp/model/difference.h"
#include "libpp/text/preamble.h"
#include "libpp/text/report.h"
#include "libpp/text/spread.h"
#include "libpp/text/table.h"

struct writer {
	const struct pp_profile *profile;
	const struct pp_symbols *symbols;
	const struct pp_report_style *style;
	int vma_digits;
	bool show_image;
	bool show_application;
};

/* The cells that a symbol's row and a detail's row have in common. */
struct measure {
	uint64_t vma;
	struct pp_line line;
	const uint64_t *counts;
	const uint64_t *totals;
	uint64_t *running;
	const struct pp_symbol_row *paired; /* the row, if it has a change to show */
};

static bool is_listed(const struct writer *writer, const struct pp_symbol_row *row)
{
	return pp_symbol_reaches(writer->profile, writer->symbols, row, writer->style->threshold);
}

static bool has_several_applications(const struct pp_symbols *symbols, size_t column)
{
	uint32_t first = OP_NO_ID;

	vec_each(row, &symbols->rows) {
		if (!row->counts[column])
			continue;
		if (first != OP_NO_ID && first != row->application)
			return true;
		first = row->application;
	}
	return false;
}

static bool has_foreign_end(const pp_arcs *arcs)
{
	vec_each(arc, arcs) {
		if (arc->end->image != arc->end->application)
			return true;
	}
	return false;
}

static void choose_fields(struct writer *writer)
{
	writer->vma_digits = 8;
	vec_each(row, &writer->symbols->rows) {
		if (!is_listed(writer, row))
			continue;
		if (row->symbol.vma > UINT32_MAX)
			writer->vma_digits = 16;
		writer->show_image |= row->image != row->application ||
				      has_foreign_end(&row->callers) ||
				      has_foreign_end(&row->callees);
	}
	for (size_t i = 0; i < pp_column_count(writer->profile); i++)
		writer->show_application |= has_several_applications(writer->symbols, i);
}

static size_t columns_shown(const struct writer *writer)
{
	return writer->profile->is_spread ? 1 : pp_column_count(writer->profile);
}

static void write_headings(struct pp_table *table, const struct writer *writer)
{
	if (writer->style->addresses)
		pp_table_heading(table, PP_FIELD_VMA);
	for (size_t i = 0; i < columns_shown(writer); i++) {
		pp_table_heading(table, PP_FIELD_SAMPLES);
		if (writer->style->accumulated)
			pp_table_heading(table, PP_FIELD_SUMMED_SAMPLES);
		pp_table_heading(table, PP_FIELD_PERCENT);
		if (writer->style->accumulated)
			pp_table_heading(table, PP_FIELD_SUMMED_PERCENT);
		if (writer->symbols->old_totals)
			pp_table_heading(table, PP_FIELD_CHANGE);
	}
	if (writer->profile->is_spread)
		pp_table_heading(table, PP_FIELD_SPREAD);
	if (writer->style->lines)
		pp_table_heading(table, PP_FIELD_LINE);
	if (writer->show_image)
		pp_table_heading(table, PP_FIELD_IMAGE);
	if (writer->show_application)
		pp_table_heading(table, PP_FIELD_APPLICATION);
	pp_table_heading(table, PP_FIELD_SYMBOL);
	pp_table_end_row(table);
}

static void write_change(struct pp_table *table, const struct writer *writer,
			 const struct pp_symbol_row *row, size_t column)
{
	double change = pp_share_change(writer->profile, writer->symbols, row, column);
	OP_AUTO_FREE char *text =
		fabs(change) > 0 ? op_format("%+.4f", change) : xstrdup(pp_percent_text(0).text);

	pp_table_text(table, PP_FIELD_CHANGE,
		      row->is_gone			  ? "---"
		      : !row->old_counts || isinf(change) ? "+++"
							  : text);
}

static void write_column(struct pp_table *table, const struct writer *writer,
			 const struct measure *measure, size_t column)
{
	uint64_t count = pp_counts_lead(writer->profile, measure->counts + column);
	uint64_t running = pp_counts_lead(writer->profile, measure->running + column);
	uint64_t total = pp_counts_lead(writer->profile, measure->totals + column);

	pp_table_count(table, PP_FIELD_SAMPLES, count);
	if (writer->style->accumulated)
		pp_table_count(table, PP_FIELD_SUMMED_SAMPLES, running);
	if (measure->paired && measure->paired->is_gone)
		pp_table_text(table, PP_FIELD_PERCENT, "---");
	else
		pp_table_percent(table, PP_FIELD_PERCENT, pp_percent(count, total));
	if (writer->style->accumulated)
		pp_table_percent(table, PP_FIELD_SUMMED_PERCENT, pp_percent(running, total));
	if (measure->paired)
		write_change(table, writer, measure->paired, column);
}

static void write_measure(struct pp_table *table, const struct writer *writer,
			  struct measure measure)
{
	OP_AUTO_FREE char *spread =
		writer->profile->is_spread ? pp_spread_text(writer->profile, measure.counts) : NULL;
	char vma[24];

	snprintf(vma, sizeof(vma), "%0*" PRIx64, writer->vma_digits, measure.vma);
	if (writer->style->addresses)
		pp_table_text(table, PP_FIELD_VMA, vma);
	if (!measure.paired || !measure.paired->is_gone)
		pp_counts_add(writer->profile, measure.running, measure.counts);
	for (size_t i = 0; i < columns_shown(writer); i++)
		write_column(table, writer, &measure, i);
	if (spread)
		pp_table_text(table, PP_FIELD_SPREAD, spread);
	if (writer->style->lines)
		pp_table_line(table, measure.line, writer->style->long_names);
}

static void write_image(struct pp_table *table, const struct writer *writer, enum pp_field field,
			uint32_t id)
{
	const struct pp_image *image = &writer->profile->images.items[id];

	pp_table_text(table, field,
		      writer->style->long_names ? image->found_at : image->short_name);
}

static void write_details(struct pp_table *table, const struct writer *writer,
			  const struct pp_symbol_row *row)
{
	OP_AUTO_FREE uint64_t *running = XCNEWVEC(uint64_t, pp_column_count(writer->profile));
	const uint64_t *totals =
		writer->style->global_percent ? writer->symbols->totals : row->counts;

	vec_each(detail, &row->details) {
		pp_table_indent(table);
		write_measure(table, writer,
			      (struct measure){ detail->vma, detail->line, detail->counts, totals,
						running });
		pp_table_end_row(table);
	}
}

static void write_row(struct pp_table *table, const struct writer *writer,
		      const struct pp_symbol_row *row, struct measure measure, const char *suffix)
{
	OP_AUTO_FREE char *name = concat(row->name, suffix, NULL);

	write_measure(table, writer, measure);
	if (writer->show_image)
		write_image(table, writer, PP_FIELD_IMAGE, row->image);
	if (writer->show_application)
		write_image(table, writer, PP_FIELD_APPLICATION, row->application);
	pp_table_text(table, PP_FIELD_SYMBOL, name);
	pp_table_end_row(table);
}

/* Callers rise towards their entry, and callees fall away from it. */
static void write_arcs(struct pp_table *table, const struct writer *writer, const pp_arcs *arcs,
		       bool are_callers)
{
	OP_AUTO_FREE uint64_t *running = XCNEWVEC(uint64_t, pp_column_count(writer->profile));
	OP_AUTO_FREE uint64_t *sums = XCNEWVEC(uint64_t, pp_column_count(writer->profile));
	size_t shown =
		pp_arcs_shown(writer->profile, arcs, writer->style->threshold, are_callers, sums);

	for (size_t i = 0; i < shown; i++) {
		const struct pp_arc *arc = &arcs->items[are_callers ? shown - 1 - i : i];
		const struct pp_symbol *symbol = &arc->end->symbol;

		pp_table_indent(table);
		write_row(table, writer, arc->end,
			  (struct measure){ symbol->vma, symbol->line, arc->counts,
					    writer->style->global_percent ? writer->symbols->totals
									  : sums,
					    running },
			  arc->is_self ? " [self]" : "");
	}
}

static void write_rows(struct pp_table *table, void *context)
{
	const struct writer *writer = context;
	OP_AUTO_FREE uint64_t *running = XCNEWVEC(uint64_t, pp_column_count(writer->profile));
	bool is_graph = writer->symbols->ends.count;

	if (!writer->style->no_header)
		write_headings(table, writer);
	if (is_graph)
		pp_table_rule(table);
	vec_each(row, &writer->symbols->rows) {
		if (!is_listed(writer, row))
			continue;
		write_arcs(table, writer, &row->callers, true);
		write_row(table, writer, row,
			  (struct measure){ row->symbol.vma, row->symbol.line, row->counts,
					    writer->symbols->totals, running,
					    writer->symbols->old_totals ? row : NULL },
			  "");
		write_details(table, writer, row);
		write_arcs(table, writer, &row->callees, false);
		if (is_graph)
			pp_table_rule(table);
	}
}

void pp_write_symbols(const struct pp_output *out, const struct pp_profile *profile,
		      const struct pp_symbols *symbols, const struct pp_report_style *style)
{
	struct writer writer = { .profile = profile, .symbols = symbols, .style = style };

	choose_fields(&writer);
	if (!style->no_header)
		pp_write_preamble(out, profile, "");
	pp_table_write(out, style->long_names, write_rows, &writer);
}
