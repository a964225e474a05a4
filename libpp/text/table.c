#include "libpp/text/table.h"

#include <inttypes.h>

#include "libop/base/memory.h"
#include "libpp/text/brief.h"

#define GAP 2
#define RULE_WIDTH 79

/* On a terminal, one very long name must not push every row's symbol off the screen. */
#define MAX_FITTED_WIDTH 32
#define MIN_SYMBOL_WIDTH 40

static const struct {
	const char *heading;
	size_t classic_width;
} fields[PP_FIELD_COUNT] = {
	[PP_FIELD_VMA] = { "vma", 9 },
	[PP_FIELD_SAMPLES] = { "samples", 9 },
	[PP_FIELD_SUMMED_SAMPLES] = { "cum. samples", 14 },
	[PP_FIELD_PERCENT] = { "%", 9 },
	[PP_FIELD_SUMMED_PERCENT] = { "cum. %", 11 },
	[PP_FIELD_CHANGE] = { "diff %", 10 },
	[PP_FIELD_SPREAD] = { "spread, in how many, busiest", 0 },
	[PP_FIELD_CPU] = { "cpu", 9 },
	[PP_FIELD_THREAD] = { "thread", 31 },
	[PP_FIELD_PROCESS] = { "process", 32 },
	[PP_FIELD_CGROUP] = { "cgroup", 40 },
	[PP_FIELD_BUSIEST] = { "busiest application", 0 },
	[PP_FIELD_LINE] = { "linenr info", 28 },
	[PP_FIELD_IMAGE] = { "image name", 25 },
	[PP_FIELD_APPLICATION] = { "app name", 25 },
	[PP_FIELD_SYMBOL] = { "symbol name", 0 },
};

void pp_table_write(const struct pp_output *out, bool keeps_whole,
		    void (*write_rows)(struct pp_table *, void *context), void *context)
{
	struct pp_table table = { .out = out,
				  .measuring = out->is_terminal,
				  .keeps_whole = keeps_whole || !out->is_terminal };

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

static size_t room_for(const struct pp_table *table, enum pp_field field)
{
	size_t used = table->position + table->owed_blanks;

	if (table->keeps_whole || field < PP_FIELD_LINE)
		return SIZE_MAX;
	if (field != PP_FIELD_SYMBOL)
		return MAX_FITTED_WIDTH;
	return OP_MAX(table->out->width - OP_MIN(used, table->out->width), MIN_SYMBOL_WIDTH);
}

static const char *skip_characters(const char *text, size_t count)
{
	while (count--) {
		do
			text++;
		while ((*text & 0xc0) == 0x80);
	}
	return text;
}

/* Without its middle: both ends of a name, or of a file and line, say something. */
static char *shorten(const char *text, size_t width, size_t room)
{
	const char *cut = skip_characters(text, room * 2 / 3);

	return op_format("%.*s…%s", (int)(cut - text), text,
			 skip_characters(cut, width - room + 1));
}

char *pp_fitted(const struct pp_output *out, const char *text, size_t room)
{
	size_t width = width_of(&(struct pp_table){ .out = out }, text);

	return out->is_terminal && width > room ? shorten(text, width, room) : xstrdup(text);
}

char *pp_fitted_symbol(const struct pp_output *out, const char *name, size_t room)
{
	if (!out->is_terminal || width_of(&(struct pp_table){ .out = out }, name) <= room)
		return xstrdup(name);

	OP_AUTO_FREE char *brief = pp_brief_name(name);

	return pp_fitted(out, brief, room);
}

static void put_cell(struct pp_table *table, enum pp_field field, const char *text,
		     const char *colour)
{
	size_t width = width_of(table, text), room = room_for(table, field),
	       *column_width = &table->widths[field];
	OP_AUTO_FREE char *shortened = NULL;

	if (width > room && !table->measuring) {
		shortened = field == PP_FIELD_SYMBOL ? pp_fitted_symbol(table->out, text, room)
						     : shorten(text, width, room);
		width = width_of(table, shortened);
	}
	width = OP_MIN(width, room);
	if (table->measuring) {
		*column_width = OP_MAX(*column_width, width + GAP);
		return;
	}
	fprintf(table->out->file, "%*s%s%s%s", (int)table->owed_blanks, "", colour,
		shortened ?: text, pp_output_plain(colour));
	table->position += table->owed_blanks + width;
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

void pp_table_line(struct pp_table *table, struct pp_line line, bool long_name)
{
	if (!line.file) {
		pp_table_text(table, PP_FIELD_LINE, "(no location information)");
		return;
	}

	OP_AUTO_FREE char *file = op_printable(long_name ? line.file : lbasename(line.file));
	OP_AUTO_FREE char *text = op_format("%s:%u", file, line.number);

	pp_table_text(table, PP_FIELD_LINE, text);
}

void pp_table_indent(struct pp_table *table)
{
	table->owed_blanks = GAP;
}

void pp_table_end_row(struct pp_table *table)
{
	if (!table->measuring)
		fputc('\n', table->out->file);
	table->owed_blanks = table->position = 0;
}

void pp_table_rule(struct pp_table *table)
{
	for (int i = 0; i < RULE_WIDTH && !table->measuring; i++)
		fputc('-', table->out->file);
	pp_table_end_row(table);
}
