#include "libpp/model/sources.h"

/* Either samples on a line, or with no counts, a function that begins there. */
struct mark {
	struct pp_line line;
	const struct pp_symbol_row *row;
	const uint64_t *counts;
	const char *archive;
};

typedef VEC(struct mark) mark_list;

static int compare_marks(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	/* Equal paths are one string. */
	return OP_COMPARE((uintptr_t)a->line.file, (uintptr_t)b->line.file) ?:
	       OP_COMPARE((uintptr_t)a->archive, (uintptr_t)b->archive) ?:
	       OP_COMPARE(a->line.number, b->line.number) ?:
	       OP_COMPARE(a->row->symbol.vma, b->row->symbol.vma);
}

static void list_marks(const struct pp_profile *profile, const struct pp_symbols *symbols,
		       mark_list *marks)
{
	vec_each(row, &symbols->rows) {
		const char *archive = profile->images.items[row->image].archive;

		if (row->symbol.line.file)
			vec_push(marks, (struct mark){ row->symbol.line, row, NULL, archive });
		vec_each(detail, &row->details) {
			if (detail->line.file)
				vec_push(marks, (struct mark){ detail->line, row, detail->counts,
							       archive });
		}
	}
	vec_sort(marks, compare_marks);
}

/* If both would be on the same text, the one whose archive to read; else NULL. */
static const struct mark *text_for_both(const struct mark *a, const struct mark *b,
					const struct pp_source_search *search)
{
	OP_CLEANUP(pp_source_file_free) struct pp_source_file left = { 0 };
	OP_CLEANUP(pp_source_file_free) struct pp_source_file right = { 0 };
	struct op_error err;
	bool has_left = pp_source_file_read(
		&left, (struct pp_source_name){ a->line.file, a->archive }, search, &err);
	bool has_right = pp_source_file_read(
		&right, (struct pp_source_name){ b->line.file, b->archive }, search, &err);

	if (!has_left || !has_right)
		return has_left == has_right ? a : NULL;
	if (left.text.count != right.text.count ||
	    memcmp(left.text.items, right.text.items, left.text.count) != 0)
		return NULL;
	/* So that the borrowing gets its warning, and an unchanged file that was touched gets none.
	 */
	if (left.is_borrowed || right.is_borrowed)
		return left.is_borrowed ? a : b;
	return left.status.st_mtime <= right.status.st_mtime ? a : b;
}

/* The marks are those of one path. */
static void join_texts(struct mark *first, struct mark *end, const struct pp_source_search *search)
{
	for (struct mark *a = first; a < end; a++) {
		for (struct mark *b = a + 1; (a == first || a->archive != a[-1].archive) && b < end;
		     b++) {
			const struct mark *both =
				b->archive != b[-1].archive && b->archive != a->archive
					? text_for_both(a, b, search)
					: NULL;
			const char *kept = both ? both->archive : NULL,
				   *dropped = both == a ? b->archive : a->archive;

			for (struct mark *mark = first; both && mark < end; mark++)
				mark->archive = mark->archive == dropped ? kept : mark->archive;
		}
	}
}

static void join_equal_texts(mark_list *marks, const struct pp_source_search *search)
{
	for (size_t first = 0, end = 0; first < marks->count; first = end) {
		while (end < marks->count &&
		       marks->items[end].line.file == marks->items[first].line.file)
			end++;
		join_texts(marks->items + first, marks->items + end, search);
	}
	vec_sort(marks, compare_marks);
}

static void add_mark(struct pp_source *source, struct pp_profile *profile, const struct mark *mark)
{
	uint64_t mtime = profile->images.items[mark->row->image].mtime;

	if (mtime && (!source->binary_mtime || mtime < source->binary_mtime))
		source->binary_mtime = mtime;
	if (!source->lines.count ||
	    source->lines.items[source->lines.count - 1].number != mark->line.number)
		vec_push(&source->lines, (struct pp_source_line){ .number = mark->line.number });

	struct pp_source_line *line = &source->lines.items[source->lines.count - 1];

	if (!mark->counts) {
		vec_push(&line->functions, mark->row);
		return;
	}
	line->counts = line->counts ?: pp_counts_new(profile);
	pp_counts_add(profile, line->counts, mark->counts);
	pp_counts_add(profile, source->counts, mark->counts);
}

static int compare_sources(const void *left, const void *right)
{
	const struct pp_source *a = left, *b = right;
	int by_name = strcmp(a->path, b->path) ?: strcmp(a->archive ?: "", b->archive ?: "");

	return OP_COMPARE(b->counts[0], a->counts[0]) ?: by_name;
}

void pp_sources_build(pp_sources *sources, struct pp_profile *profile,
		      const struct pp_symbols *symbols, const struct pp_source_search *search)
{
	struct pp_source *source = NULL;
	mark_list marks = { 0 };

	list_marks(profile, symbols, &marks);
	join_equal_texts(&marks, search);
	vec_each(mark, &marks) {
		if (!source || source->path != mark->line.file || source->archive != mark->archive)
			source = vec_push(sources,
					  (struct pp_source){ .path = mark->line.file,
							      .archive = mark->archive,
							      .counts = pp_counts_new(profile) });
		add_mark(source, profile, mark);
	}
	vec_free(&marks);
	vec_sort(sources, compare_sources);
}

void pp_sources_free(pp_sources *sources)
{
	vec_each(source, sources) {
		vec_each(line, &source->lines)
			vec_free(&line->functions);
		vec_free(&source->lines);
	}
	vec_free(sources);
}
