#include "libpp/text/table.h"

#include <inttypes.h>

#include "libop/base/memory.h"

#define GAP 2
#define RULE_WIDTH 79

/* On a terminal, one very long name must not push every row's symbol off the screen. */
#define MAX_FITTED_WIDTH 40

static const struct {
	const char *heading;
	size_t classic_width;
} fields[PP_FIELD_COUNT] = {
	[PP_FIELD_VMA] = { "vma", 9 },
	[PP_FIELD_SAMPLES] = { "samples", 9 },
	[PP_FIELD_SUMMED_SAMPLES] = { "cum. samples", 14 },
	[PP_FIELD_PERCENT] = { "%", 9 },
	[PP_FIELD_SUMMED_PERCENT] = { "cum. %", 11 },
	[PP_FIELD_LINE] = { "linenr info", 28 },
	[PP_FIELD_IMAGE] = { "image name", 25 },
	[PP_FIELD_APPLICATION] = { "app name", 25 },
	[PP_FIELD_SYMBOL] = { "symbol name", 0 },
};

void pp_table_write(const struct pp_output *out,
		    void (*write_rows)(struct pp_table *, void *context), void *context)
{
	struct pp_table table = { .out = out, .measuring = out->is_terminal };

	if (table.measuring) {
		write_rows(&table, context);
		table.measuring = false;
	} else {
		for (size_t i = 0; i < PP_FIELD_COUNT; i++)
			table.widths[i] = fields[i].classic_width;
	}
	write_rows(&table, context);
}

/* The classic layout counts bytes; a terminal shows characters. */
static size_t width_of(const struct pp_table *table, const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += !table->out->is_terminal || (*text & 0xc0) != 0x80;
	return width;
}

static void put_cell(struct pp_table *table, enum pp_field field, const char *text,
		     const char *colour)
{
	size_t width = width_of(table, text), *column_width = &table->widths[field];

	if (table->measuring) {
		if (width <= MAX_FITTED_WIDTH)
			*column_width = OP_MAX(*column_width, width + GAP);
		return;
	}
	fprintf(table->out->file, "%*s%s%s%s", (int)table->owed_blanks, "", colour, text,
		pp_output_plain(colour));
	table->owed_blanks = width < *column_width ? *column_width - width : 1;
}

void pp_table_heading(struct pp_table *table, enum pp_field field)
{
	put_cell(table, field, fields[field].heading, pp_output_bold(table->out));
}

void pp_table_text(struct pp_table *table, enum pp_field field, const char *text)
{
	put_cell(table, field, text, "");
}

void pp_table_count(struct pp_table *table, enum pp_field field, uint64_t count)
{
	char text[24];

	snprintf(text, sizeof(text), "%" PRIu64, count);
	put_cell(table, field, text, "");
}

void pp_table_percent(struct pp_table *table, enum pp_field field, double percent)
{
	put_cell(table, field, pp_percent_text(percent).text,
		 field == PP_FIELD_PERCENT ? pp_output_heat(table->out, percent) : "");
}

void pp_table_indent(struct pp_table *table)
{
	table->owed_blanks = GAP;
}

void pp_table_end_row(struct pp_table *table)
{
	if (!table->measuring)
		fputc('\n', table->out->file);
	table->owed_blanks = 0;
}

void pp_table_rule(struct pp_table *table)
{
	for (int i = 0; i < RULE_WIDTH && !table->measuring; i++)
		fputc('-', table->out->file);
	pp_table_end_row(table);
}
