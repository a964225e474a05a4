#include "libpp/text/assembly.h"

#include <inttypes.h>

#include "libpp/symbolize/objdump.h"

/* With more, scripts know a listing with one heading, in the order of the addresses. */
#define MAX_SEPARATE_SYMBOLS 50

/* As objdump shows before a line that it jumps to. */
#define LEADING_SOURCE_LINES 5

struct source {
	const char *path;
	struct pp_source_file file;
	VEC(size_t) line_starts; /* and the end of the last */
	uint32_t highest_shown;
};

struct listed {
	const struct pp_symbol_row *row;
	const char *section;
	pp_code_lines lines;
};

struct writer {
	const struct pp_output *out;
	const struct pp_annotation *annotation;
	const struct pp_listing_options *options;
	struct pp_machine_code code;
	VEC(struct listed) symbols;
	VEC(struct source) sources;
	struct op_pool pool;
};

static void writer_free(struct writer *writer)
{
	vec_each(symbol, &writer->symbols)
		pp_code_lines_free(&symbol->lines);
	vec_each(source, &writer->sources) {
		pp_source_file_free(&source->file);
		vec_free(&source->line_starts);
	}
	vec_free(&writer->symbols);
	vec_free(&writer->sources);
	op_pool_free(&writer->pool);
	pp_machine_code_close(&writer->code);
}

static bool list_symbol(struct writer *writer, const struct pp_symbol_row *row,
			struct op_error *err)
{
	const struct pp_listing_options *options = writer->options;
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	struct listed *listed = vec_push(
		&writer->symbols,
		(struct listed){ row, pp_machine_code_read(&writer->code, &row->symbol, &bytes) });

	if (listed->section && options->objdump_options)
		return pp_run_objdump(&writer->code, &row->symbol, options->objdump_options,
				      &listed->lines, err);
	if (!pp_disassemble(&writer->code, &row->symbol, options->naming->demangling,
			    &listed->lines, err)) {
		op_notify(options->naming->notifier, "warning: %s is not listed: %s", row->name,
			  row->symbol.name ? err->text : "those samples are in no known function");
		writer->symbols.count--;
	}
	return true;
}

static void find_source_lines(struct writer *writer)
{
	pp_queries queries = { 0 };
	uint64_t bias;
	Dwarf *dwarf = pp_code_file_dwarf(&writer->code.file, &bias, NULL);

	vec_each(symbol, &writer->symbols) {
		vec_each(line, &symbol->lines) {
			if (line->is_instruction)
				vec_push(&queries, (struct pp_query){ line->vma + bias,
								      .line = &line->source });
		}
	}
	if (dwarf)
		pp_lines_resolve(dwarf, &queries, &writer->pool);
	vec_free(&queries);
}

static struct source *source_at(struct writer *writer, const char *path)
{
	vec_each(source, &writer->sources) {
		if (source->path == path)
			return source;
	}

	struct source *source = vec_push(&writer->sources, (struct source){ path });
	const op_bytes *text = &source->file.text;
	const struct pp_image *image =
		&writer->annotation->profile->images.items[writer->symbols.items[0].row->image];

	if (!pp_source_file_load(&source->file, (struct pp_source_name){ path, image->archive },
				 image->mtime, writer->options->search))
		return source;
	for (size_t at = 0; at < text->count; at++) {
		if (!at || text->items[at - 1] == '\n')
			vec_push(&source->line_starts, at);
	}
	vec_push(&source->line_starts, text->count);
	return source;
}

static void write_source(struct writer *writer, struct pp_line line)
{
	struct source *source = source_at(writer, line.file);
	uint32_t first =
		line.number > LEADING_SOURCE_LINES ? line.number - LEADING_SOURCE_LINES : 1;

	if (source->highest_shown >= first)
		first = OP_MIN(source->highest_shown + 1, line.number);
	source->highest_shown = OP_MAX(source->highest_shown, line.number);
	for (size_t number = first; number <= line.number && number < source->line_starts.count;
	     number++) {
		const size_t *start = &source->line_starts.items[number - 1];

		pp_write_annotated_line(writer->out, writer->annotation, NULL,
					source->file.text.items + start[0], start[1] - start[0]);
	}
}

static void write_text(const struct writer *writer, const uint64_t *counts, const char *text)
{
	pp_write_annotated_line(writer->out, writer->annotation, counts, (const uint8_t *)text,
				strlen(text));
}

/* Those in [start, end). A sample is at an instruction's start unless the decoding has slipped. */
static const uint64_t *counts_within(const struct writer *writer, const struct pp_symbol_row *row,
				     uint64_t start, uint64_t end, uint64_t *sum)
{
	size_t at = vec_upper_bound(&row->details, vma, end - 1);
	bool any = false;

	memset(sum, 0, pp_column_count(writer->annotation->profile) * sizeof(*sum));
	for (; at && row->details.items[at - 1].vma >= start; at--, any = true)
		pp_counts_add(writer->annotation->profile, sum, row->details.items[at - 1].counts);
	return any ? sum : NULL;
}

static uint64_t end_of(const struct listed *symbol, size_t position)
{
	while (++position < symbol->lines.count) {
		if (symbol->lines.items[position].is_instruction)
			return symbol->lines.items[position].vma;
	}
	return symbol->row->symbol.vma + symbol->row->symbol.size;
}

static bool is_in_context(const struct writer *writer, const struct listed *symbol, size_t position,
			  uint64_t *sum)
{
	uint32_t context = writer->annotation->context;

	return context == PP_WHOLE_FILE ||
	       counts_within(writer, symbol->row,
			     symbol->lines.items[position - OP_MIN(position, context)].vma,
			     end_of(symbol, position + context), sum);
}

static void write_lines(struct writer *writer, const struct listed *symbol)
{
	OP_AUTO_FREE uint64_t *sum =
		XCNEWVEC(uint64_t, pp_column_count(writer->annotation->profile));
	struct pp_line last = { 0 };
	bool is_skipping = false;

	vec_each(source, &writer->sources)
		source->highest_shown = 0;
	for (size_t i = 0; i < symbol->lines.count; i++) {
		const struct pp_code_line *line = &symbol->lines.items[i];

		if (line->is_instruction && !is_in_context(writer, symbol, i, sum)) {
			if (!is_skipping)
				write_text(writer, NULL, "\t...");
			is_skipping = true;
			continue;
		}
		is_skipping = false;
		if (line->source.file && line->source.number &&
		    (line->source.file != last.file || line->source.number != last.number))
			write_source(writer, last = line->source);
		if (line->is_heading && line->vma == symbol->row->symbol.vma)
			pp_write_symbol_heading(writer->out, writer->annotation, line->text,
						symbol->row);
		else
			write_text(writer,
				   line->is_instruction
					   ? counts_within(writer, symbol->row, line->vma,
							   end_of(symbol, i), sum)
					   : NULL,
				   line->text);
	}
}

static void write_headings(const struct writer *writer, const struct listed *symbol,
			   const struct listed *previous)
{
	const struct pp_image *image =
		&writer->annotation->profile->images.items[symbol->row->image];
	OP_AUTO_FREE char *file = op_format("%s:     file format %s", image->found_at,
					    pp_machine_code_format(&writer->code));
	OP_AUTO_FREE char *name = op_printable(symbol->section);
	OP_AUTO_FREE char *section = op_format("Disassembly of section %s:", name);
	OP_AUTO_FREE char *heading = op_format("%0*" PRIx64 " <%s>:", image->is_narrow ? 8 : 16,
					       symbol->row->symbol.vma, symbol->row->name);
	const char *const lines[] = { "", file, "", "", section, "" };

	for (size_t i = !previous			       ? 0
			: previous->section != symbol->section ? 3
							       : 5;
	     i < ARRAY_SIZE(lines); i++)
		write_text(writer, NULL, lines[i]);
	pp_write_symbol_heading(writer->out, writer->annotation, heading, symbol->row);
}

static int compare_addresses(const void *a, const void *b)
{
	return OP_COMPARE(((const struct listed *)a)->row->symbol.vma,
			  ((const struct listed *)b)->row->symbol.vma);
}

static void write_symbols(struct writer *writer)
{
	bool is_one_run = writer->symbols.count > MAX_SEPARATE_SYMBOLS && !writer->out->is_terminal;

	if (is_one_run)
		vec_sort(&writer->symbols, compare_addresses);
	pp_write_banner(writer->out, writer->annotation);
	vec_each(symbol, &writer->symbols) {
		if (!writer->options->objdump_options)
			write_headings(writer, symbol,
				       (is_one_run || writer->out->is_terminal) &&
						       symbol != writer->symbols.items
					       ? symbol - 1
					       : NULL);
		write_lines(writer, symbol);
	}
}

bool pp_write_assembly(const struct pp_output *out, const struct pp_annotation *annotation,
		       const struct pp_listing_options *options,
		       const struct pp_symbol_row *const *rows, size_t row_count,
		       struct op_error *err)
{
	const struct pp_profile *profile = annotation->profile;
	const struct db_image *image = &profile->selection.data.images.items[rows[0]->image];
	OP_CLEANUP(writer_free) struct writer writer = { out, annotation, options };
	OP_CLEANUP(pp_finder_free)
	struct pp_finder finder = pp_finder_for(profile, options->naming);

	/* What is missing was said when the symbols were read. */
	finder.notifier = NULL;
	pp_machine_code_open(&writer.code, image, &finder);
	if (!writer.code.bfd) {
		if (image->key.kind != DB_IMAGE_FILE)
			op_notify(options->naming->notifier,
				  "warning: %s is not listed, since there is no file with its code",
				  profile->images.items[rows[0]->image].name);
		return true;
	}
	for (size_t i = 0; i < row_count; i++) {
		if (!list_symbol(&writer, rows[i], err))
			return false;
	}
	if (options->with_source)
		find_source_lines(&writer);
	if (writer.symbols.count)
		write_symbols(&writer);
	return true;
}
