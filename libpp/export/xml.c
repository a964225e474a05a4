#include "libpp/export/xml.h"

#include "libop/base/escape.h"
#include "libpp/export/xml_tables.h"
#include "libpp/model/call_graph.h"
#include "libpp/model/difference.h"

struct writer {
	struct pp_xml xml;
	const struct pp_xml_report *report;
	VEC(pp_xml_scope) threads; /* by process and thread; or one for all columns */
};

/* Rows that follow one another. */
struct rows {
	const struct pp_symbol_row *first;
	const struct pp_symbol_row *end;
};

static const struct pp_column *column_of(const struct writer *writer, const pp_xml_scope *scope)
{
	return &writer->xml.profile->selection.columns.list.items[scope->items[0]];
}

static int compare_threads(const void *left, const void *right, void *list)
{
	const struct pp_column *a = (const struct pp_column *)list + *(const uint32_t *)left;
	const struct pp_column *b = (const struct pp_column *)list + *(const uint32_t *)right;

	return OP_COMPARE(a->tgid, b->tgid) ?: OP_COMPARE(a->tid, b->tid) ?: OP_COMPARE(a, b);
}

static void find_threads(struct writer *writer)
{
	const struct pp_columns *columns = &writer->xml.profile->selection.columns;
	pp_xml_scope all = { 0 };

	for (uint32_t i = 0; i < columns->list.count; i++)
		vec_push(&all, i);
	vec_sort_with(&all, compare_threads, columns->list.items);
	vec_each(position, &all) {
		const struct pp_column *column = &columns->list.items[*position];

		if (position == all.items ||
		    column->tgid != columns->list.items[position[-1]].tgid ||
		    column->tid != columns->list.items[position[-1]].tid)
			vec_push(&writer->threads, (pp_xml_scope){ 0 });
		vec_push(&writer->threads.items[writer->threads.count - 1], *position);
	}
	vec_free(&all);
}

static void open_named(const struct writer *writer, const char *element, uint32_t image)
{
	fprintf(writer->xml.file, "<%s", element);
	op_put_xml_attribute(writer->xml.file, "name",
			     writer->xml.profile->images.items[image].name);
	fputs(">\n", writer->xml.file);
}

static bool is_listed(const struct writer *writer, const struct pp_symbol_row *row,
		      const pp_xml_scope *scope)
{
	bool is_there = pp_xml_has_counts(scope, row->counts);

	vec_each(arc, &row->callers)
		is_there |= pp_xml_has_counts(scope, arc->counts);
	vec_each(arc, &row->callees)
		is_there |= pp_xml_has_counts(scope, arc->counts);
	return is_there && pp_symbol_reaches(writer->xml.profile, writer->report->symbols, row,
					     writer->report->threshold);
}

static bool any_is_listed(const struct writer *writer, struct rows rows, const pp_xml_scope *scope)
{
	while (rows.first < rows.end && !is_listed(writer, rows.first, scope))
		rows.first++;
	return rows.first < rows.end;
}

static void put_sum(const struct writer *writer, struct rows rows, const pp_xml_scope *scope)
{
	OP_AUTO_FREE uint64_t *sum = XCNEWVEC(uint64_t, pp_column_count(writer->xml.profile));

	for (; rows.first < rows.end; rows.first++) {
		vec_each(column, scope)
			sum[*column] += rows.first->counts[*column];
	}
	pp_xml_put_counts(&writer->xml, scope, sum, false);
}

static void put_arcs(struct writer *writer, const pp_arcs *arcs, bool are_callers,
		     const pp_xml_scope *scope, bool in_module)
{
	OP_AUTO_FREE uint64_t *sums = XCNEWVEC(uint64_t, pp_column_count(writer->xml.profile));
	size_t shown = pp_arcs_shown(writer->xml.profile, arcs, writer->report->threshold,
				     are_callers, sums);
	FILE *file = writer->xml.file;

	fputs(are_callers ? "<callers>\n" : "<callees>\n", file);
	for (size_t i = 0; i < shown; i++) {
		const struct pp_arc *arc = &arcs->items[are_callers ? shown - 1 - i : i];

		if (!arc->is_self && !pp_xml_has_counts(scope, arc->counts))
			continue;
		if (in_module)
			open_named(writer, "module", arc->end->image);
		fprintf(file, "<symbol idref=\"%u\"%s>\n",
			pp_xml_symbol_of(&writer->xml, arc->end)->id,
			arc->is_self ? " self=\"true\"" : "");
		pp_xml_put_counts(&writer->xml, scope, arc->counts, false);
		fputs(in_module ? "</symbol>\n</module>\n" : "</symbol>\n", file);
	}
	fputs(are_callers ? "</callers>\n" : "</callees>\n", file);
}

static void put_symbol(struct writer *writer, const struct pp_symbol_row *row,
		       const pp_xml_scope *scope, bool in_module)
{
	struct pp_xml_symbol *symbol = pp_xml_symbol_of(&writer->xml, row);
	size_t first_detail = symbol->detail_count;

	vec_push(&symbol->uses, (struct pp_xml_use){ row, scope });
	vec_each(detail, &row->details)
		symbol->detail_count += pp_xml_has_counts(scope, detail->counts);
	fprintf(writer->xml.file, "<symbol idref=\"%u\"", symbol->id);
	if (symbol->detail_count > first_detail)
		fprintf(writer->xml.file, " detaillo=\"%zu\" detailhi=\"%zu\"", first_detail,
			symbol->detail_count - 1);
	fputs(">\n", writer->xml.file);
	if (row->callees.count) {
		put_arcs(writer, &row->callers, true, scope, in_module);
		put_arcs(writer, &row->callees, false, scope, in_module);
	}
	pp_xml_put_counts(&writer->xml, scope, row->counts, false);
	fputs("</symbol>\n", writer->xml.file);
}

static void put_image(struct writer *writer, struct rows rows, const pp_xml_scope *scope,
		      bool in_module)
{
	if (!any_is_listed(writer, rows, scope))
		return;
	if (in_module)
		open_named(writer, "module", rows.first->image);
	put_sum(writer, rows, scope);
	for (const struct pp_symbol_row *row = rows.first; row < rows.end; row++) {
		if (is_listed(writer, row, scope))
			put_symbol(writer, row, scope, in_module);
	}
	if (in_module)
		fputs("</module>\n", writer->xml.file);
}

/* The rows from `first` that have its application, and if asked its image too. */
static struct rows run_from(const struct pp_symbol_row *first, const struct pp_symbol_row *end,
			    bool same_image)
{
	struct rows run = { first, first };

	while (run.end < end && run.end->application == first->application &&
	       (!same_image || run.end->image == first->image))
		run.end++;
	return run;
}

#define each_run(run, rows, same_image)                                        \
	for (struct rows run = run_from((rows).first, (rows).end, same_image); \
	     run.first < (rows).end; run = run_from(run.end, (rows).end, same_image))

static void put_binary(struct writer *writer, struct rows rows, const pp_xml_scope *scope)
{
	if (!any_is_listed(writer, rows, scope))
		return;
	open_named(writer, "binary", rows.first->application);
	for (int in_module = 0; in_module <= 1; in_module++) {
		each_run(image, rows, true) {
			if (in_module == (image.first->image != image.first->application))
				put_image(writer, image, scope, in_module);
		}
	}
	fputs("</binary>\n", writer->xml.file);
}

/* A process that ran several programs has an element for each. */
static void put_process(struct writer *writer, struct rows rows, const pp_xml_scope *first,
			const pp_xml_scope *end)
{
	FILE *file = writer->xml.file;
	OP_AUTO_FREE char *element =
		op_format("process pid=\"%u\"", column_of(writer, first)->tgid);

	while (first < end && !any_is_listed(writer, rows, first))
		first++;
	if (first == end)
		return;
	open_named(writer, element, rows.first->application);
	for (const pp_xml_scope *thread = first; thread < end; thread++)
		put_sum(writer, rows, thread);
	for (const pp_xml_scope *thread = first; thread < end; thread++) {
		const struct pp_column *column = column_of(writer, thread);

		if (!any_is_listed(writer, rows, thread))
			continue;
		fprintf(file, "<thread tid=\"%u\">\n",
			column->tid == DB_ALL ? column->tgid : column->tid);
		put_sum(writer, rows, thread);
		each_run(image, rows, true)
			put_image(writer, image, thread, true);
		fputs("</thread>\n", file);
	}
	fputs("</process>\n", file);
}

static void put_body(struct writer *writer, struct rows rows)
{
	const pp_xml_scope *end = writer->threads.items + writer->threads.count;

	for (const pp_xml_scope *first = writer->threads.items, *next = first; first < end;
	     first = next) {
		while (next < end &&
		       column_of(writer, next)->tgid == column_of(writer, first)->tgid)
			next++;
		each_run(application, rows, false) {
			if (column_of(writer, first)->tgid == DB_ALL)
				put_binary(writer, application, first);
			else
				put_process(writer, application, first, next);
		}
	}
}

void pp_write_xml(FILE *file, const struct pp_xml_report *report)
{
	const struct pp_symbols *symbols = report->symbols;
	struct writer writer = { { file, report->profile }, report };

	pp_put_xml_head(file, report->profile, report->title, report->used_options,
			&writer.xml.classes);
	find_threads(&writer);
	put_body(&writer,
		 (struct rows){ symbols->rows.items, symbols->rows.items + symbols->rows.count });
	pp_xml_put_tables(&writer.xml, report->options);
	fputs("</profile>\n", file);
	vec_each(thread, &writer.threads)
		vec_free(thread);
	vec_free(&writer.threads);
	pp_xml_free(&writer.xml);
}
