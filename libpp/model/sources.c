#include "libpp/model/sources.h"

/* Either samples on a line, or with no counts, a function that begins there. */
struct mark {
	struct pp_line line;
	const struct pp_symbol_row *row;
	const uint64_t *counts;
};

typedef VEC(struct mark) mark_list;

static int compare_marks(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	/* Equal paths are one string. */
	return OP_COMPARE((uintptr_t)a->line.file, (uintptr_t)b->line.file) ?:
	       OP_COMPARE(a->line.number, b->line.number) ?:
	       OP_COMPARE(a->row->symbol.vma, b->row->symbol.vma);
}

static void list_marks(const struct pp_symbols *symbols, mark_list *marks)
{
	vec_each(row, &symbols->rows) {
		if (row->symbol.line.file)
			vec_push(marks, (struct mark){ row->symbol.line, row, NULL });
		vec_each(detail, &row->details) {
			if (detail->line.file)
				vec_push(marks, (struct mark){ detail->line, row, detail->counts });
		}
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

	return OP_COMPARE(b->counts[0], a->counts[0]) ?: strcmp(a->path, b->path);
}

void pp_sources_build(pp_sources *sources, struct pp_profile *profile,
		      const struct pp_symbols *symbols)
{
	struct pp_source *source = NULL;
	mark_list marks = { 0 };

	list_marks(symbols, &marks);
	vec_each(mark, &marks) {
		if (!source || source->path != mark->line.file)
			source = vec_push(sources,
					  (struct pp_source){ .path = mark->line.file,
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
