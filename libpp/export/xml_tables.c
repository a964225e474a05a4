#include "libpp/export/xml_tables.h"

#include <inttypes.h>

#include "libop/base/escape.h"
#include "libpp/symbolize/machine_code.h"

void pp_xml_free(struct pp_xml *xml)
{
	vec_each(symbol, &xml->symbols)
		vec_free(&symbol->uses);
	vec_free(&xml->symbols);
	op_index_free(&xml->index);
	free(xml->classes.of_column);
}

struct pp_xml_symbol *pp_xml_symbol_of(struct pp_xml *xml, const struct pp_symbol_row *row)
{
	uint32_t hash = op_hash_mix(row->image, row->symbol.vma), id;

	index_each(id, &xml->index, hash) {
		const struct pp_symbol_row *known = xml->symbols.items[id].row;

		if (known->image == row->image && known->symbol.vma == row->symbol.vma &&
		    known->name == row->name)
			return &xml->symbols.items[id];
	}
	id = (uint32_t)xml->symbols.count;
	op_index_add(&xml->index, hash, id);
	return vec_push(&xml->symbols, (struct pp_xml_symbol){ id, row });
}

bool pp_xml_has_counts(const pp_xml_scope *scope, const uint64_t *counts)
{
	vec_each(column, scope) {
		if (counts[*column])
			return true;
	}
	return false;
}

void pp_xml_put_counts(const struct pp_xml *xml, const pp_xml_scope *scope, const uint64_t *counts,
		       bool always_class)
{
	vec_each(column, scope) {
		if (!counts[*column])
			continue;
		if (xml->classes.are_named)
			fprintf(xml->file, "<count class=\"c%u\">",
				xml->classes.of_column[*column]);
		else
			fputs(always_class ? "<count class=\"\">" : "<count>", xml->file);
		fprintf(xml->file, "\n%" PRIu64 "</count>\n", counts[*column]);
	}
}

static void put_line(FILE *file, struct pp_line line, const char *usual_file)
{
	if (line.file && line.file != usual_file)
		op_put_xml_attribute(file, "file", line.file);
	if (line.file)
		fprintf(file, " line=\"%u\"", line.number);
}

static void put_symbol_table(const struct pp_xml *xml)
{
	fputs("<symboltable>\n", xml->file);
	vec_each(symbol, &xml->symbols) {
		fprintf(xml->file, "<symboldata id=\"%u\"", symbol->id);
		op_put_xml_attribute(xml->file, "name", symbol->row->name);
		put_line(xml->file, symbol->row->symbol.line, NULL);
		fprintf(xml->file, " startingaddr=\"%08" PRIx64 "\"/>\n", symbol->row->symbol.vma);
	}
	fputs("</symboltable>\n", xml->file);
}

static void put_details(const struct pp_xml *xml, const struct pp_xml_symbol *symbol)
{
	size_t id = 0;

	fprintf(xml->file, "<symboldetails id=\"%u\">\n", symbol->id);
	vec_each(use, &symbol->uses) {
		vec_each(detail, &use->row->details) {
			if (!pp_xml_has_counts(use->scope, detail->counts))
				continue;
			fprintf(xml->file, "<detaildata id=\"%zu\" vmaoffset=\"%08" PRIx64 "\"",
				id++, detail->vma);
			put_line(xml->file, detail->line, use->row->symbol.line.file);
			fputs(">\n", xml->file);
			pp_xml_put_counts(xml, use->scope, detail->counts, true);
			fputs("</detaildata>\n", xml->file);
		}
	}
	fputs("</symboldetails>\n", xml->file);
}

static void put_bytes(FILE *file, const struct pp_machine_code *code,
		      const struct pp_xml_symbol *symbol)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

	if (!pp_machine_code_read(code, &symbol->row->symbol, &bytes))
		return;
	fprintf(file, "<bytes id=\"%u\">\n", symbol->id);
	vec_each(byte, &bytes)
		fprintf(file, "%02X", *byte);
	fputs("</bytes>\n", file);
}

static void put_bytes_table(const struct pp_xml *xml, const struct pp_naming *naming)
{
	OP_CLEANUP(pp_finder_free) struct pp_finder finder = pp_finder_for(xml->profile, naming);
	OP_CLEANUP(pp_machine_code_close) struct pp_machine_code code = { 0 };

	finder.notifier = NULL;
	fputs("<bytestable>\n", xml->file);
	vec_each(symbol, &xml->symbols) {
		if (symbol == xml->symbols.items || symbol->row->image != symbol[-1].row->image) {
			pp_machine_code_close(&code);
			pp_machine_code_open(
				&code,
				&xml->profile->selection.data.images.items[symbol->row->image],
				&finder);
		}
		put_bytes(xml->file, &code, symbol);
	}
	fputs("</bytestable>\n", xml->file);
}

static int compare_symbols(const void *left, const void *right, void *profile)
{
	const struct pp_xml_symbol *a = left, *b = right;
	const struct pp_image *images = ((const struct pp_profile *)profile)->images.items;

	return strcmp(images[a->row->image].short_name, images[b->row->image].short_name) ?: OP_COMPARE(a->row->image, b->row->image) ?: OP_COMPARE(a->id, b->id);
}

void pp_xml_put_tables(struct pp_xml *xml, const struct pp_symbol_options *options)
{
	vec_sort_with(&xml->symbols, compare_symbols, xml->profile);
	put_symbol_table(xml);
	if (!options->details)
		return;
	fputs("<detailtable>\n", xml->file);
	vec_each(symbol, &xml->symbols)
		put_details(xml, symbol);
	fputs("</detailtable>\n", xml->file);
	put_bytes_table(xml, &options->naming);
}
