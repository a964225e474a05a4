#include "libpp/text/annotation.h"

#include <inttypes.h>

#include "libpp/text/preamble.h"

#define COUNTS_WIDTH 14

struct writer {
	const struct pp_output *out;
	const struct pp_annotation *annotation;
	size_t columns;
	bool is_line_open; /* the last line of the text has no newline */
};

static struct writer writer_for(const struct pp_output *out, const struct pp_annotation *annotation)
{
	return (struct writer){ out, annotation, pp_column_count(annotation->profile) };
}

static void write_counts(const struct writer *writer, const uint64_t *counts)
{
	for (size_t i = 0; i < writer->columns; i++) {
		double percent = pp_percent(counts[i], writer->annotation->totals[i]);
		const char *heat = pp_output_heat(writer->out, percent);

		fprintf(writer->out->file, "%s%6" PRIu64 " %s%s", heat, counts[i],
			pp_percent_text(percent).text, pp_output_plain(heat));
	}
}

/* `counts` may be NULL. */
static void write_margin(const struct writer *writer, const uint64_t *counts)
{
	size_t blanks = 2 * (writer->columns - 1) + (counts ? 0 : COUNTS_WIDTH * writer->columns);

	if (counts)
		write_counts(writer, counts);
	fprintf(writer->out->file, "%*s :", (int)blanks, "");
}

static void write_functions(const struct writer *writer, const struct pp_source_line *line)
{
	OP_AUTO_FREE uint64_t *total = XCNEWVEC(uint64_t, writer->columns);
	FILE *file = writer->out->file;

	if (!line->functions.count)
		return;
	fputs(" /* ", file);
	vec_each(function, &line->functions) {
		fprintf(file, "%s ", (*function)->name);
		pp_counts_add(writer->annotation->profile, total, (*function)->counts);
		if (line->functions.count > 1) {
			write_counts(writer, (*function)->counts);
			fputs(", ", file);
		}
	}
	fputs("total: ", file);
	write_counts(writer, total);
	fputs(" */", file);
}

void pp_write_banner(const struct pp_output *out, const struct pp_annotation *annotation)
{
	OP_AUTO_FREE char *command_line = op_printable(annotation->command_line);

	fprintf(out->file, "/* \n * Command line: %s \n * \n * Interpretation of command line:\n",
		command_line);
	for (const char *line = annotation->mode; *line; line += strcspn(line, "\n") + 1)
		fprintf(out->file, " * %.*s\n", (int)strcspn(line, "\n"), line);
	fputs(" * \n", out->file);
	pp_write_preamble(out, annotation->profile, " * ");
	fputs(" */\n", out->file);
}

void pp_write_source_header(const struct pp_output *out, const struct pp_annotation *annotation,
			    const struct pp_source *source)
{
	const struct writer writer = writer_for(out, annotation);
	const struct pp_source_line *first = source->lines.items;
	OP_AUTO_FREE char *path = op_printable(source->path);

	fprintf(out->file, "/* \n * Total samples for file : \"%s\"\n * \n * ", path);
	write_counts(&writer, source->counts);
	fputs("\n */\n\n", out->file);
	if (!first->number && first->counts) {
		fputs("<credited to line zero> ", out->file);
		write_margin(&writer, first->counts);
	}
	fputc('\n', out->file);
}

/* `text` is one line; its newline, if it has one, is left to the caller. `line` may be NULL. */
static void write_line(const struct writer *writer, const struct pp_source_line *line,
		       const uint8_t *text, size_t length)
{
	length -= length && text[length - 1] == '\n';

	bool has_return = length && text[length - 1] == '\r';

	write_margin(writer, line ? line->counts : NULL);
	fwrite(text, 1, length - has_return, writer->out->file);
	if (line)
		write_functions(writer, line);
	fputs(has_return ? "\r" : "", writer->out->file);
}

/* `next` is the position of the first marked line that is not before `number`. */
static bool is_in_context(const struct pp_source *source, size_t next, uint32_t number,
			  uint32_t context)
{
	const struct pp_source_line *lines = source->lines.items;

	return context == PP_WHOLE_FILE ||
	       (next < source->lines.count && lines[next].number - number <= context) ||
	       (next && lines[next - 1].number && number - lines[next - 1].number <= context);
}

/* Returns the position of the first marked line that lies past the end of the text. */
static size_t write_lines(struct writer *writer, const struct pp_source *source,
			  const op_bytes *text)
{
	size_t next = !source->lines.items[0].number;
	uint32_t number = 1, last_written = 0;

	for (size_t at = 0, length; at < text->count; at += length, number++) {
		const uint8_t *start = text->items + at,
			      *end = memchr(start, '\n', text->count - at);
		bool is_marked =
			next < source->lines.count && source->lines.items[next].number == number;

		length = end ? (size_t)(end - start) + 1 : text->count - at;
		if (!is_in_context(source, next, number, writer->annotation->context))
			continue;
		if (number != last_written + 1)
			fprintf(writer->out->file, "-- line %u --\n", number);
		write_line(writer, is_marked ? &source->lines.items[next++] : NULL, start, length);
		fputs(end ? "\n" : "", writer->out->file);
		writer->is_line_open = !end;
		last_written = number;
	}
	return next;
}

bool pp_write_source_text(const struct pp_output *out, const struct pp_annotation *annotation,
			  const struct pp_source *source, const op_bytes *text)
{
	struct writer writer = writer_for(out, annotation);

	for (size_t i = text ? write_lines(&writer, source, text) : 0; i < source->lines.count;
	     i++) {
		const struct pp_source_line *line = &source->lines.items[i];

		fputs(writer.is_line_open ? "\n" : "", out->file);
		writer.is_line_open = false;
		if (text) {
			write_margin(&writer, line->counts);
			fprintf(out->file, "<line %u, past the end of the file>", line->number);
		}
		write_functions(&writer, line);
		if (text || line->functions.count)
			fputc('\n', out->file);
	}
	return writer.is_line_open;
}

void pp_write_annotated_line(const struct pp_output *out, const struct pp_annotation *annotation,
			     const uint64_t *counts, const uint8_t *text, size_t length)
{
	const struct writer writer = writer_for(out, annotation);

	write_line(&writer, &(struct pp_source_line){ .counts = (uint64_t *)counts }, text, length);
	fputc('\n', out->file);
}

void pp_write_symbol_heading(const struct pp_output *out, const struct pp_annotation *annotation,
			     const char *text, const struct pp_symbol_row *row)
{
	const struct writer writer = writer_for(out, annotation);
	const char *bold = pp_output_bold(out);

	fprintf(out->file, "%s%s%s", bold, text, pp_output_plain(bold));
	write_functions(&writer, &(struct pp_source_line){ .functions = { &row, 1 } });
	fputc('\n', out->file);
}
