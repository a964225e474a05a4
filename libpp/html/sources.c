#include "libpp/html/sources.h"

#include <inttypes.h>

#include "libop/base/escape.h"

#define CONTEXT_LINES 5
#define MAX_LINE_BYTES 400
#define TAB_WIDTH 8

struct mark {
	const char *file;
	uint32_t line;
	uint32_t function;
	uint64_t self;
	uint64_t total;
	size_t last_stack;
	uint32_t frame;
	uint32_t slice;
};

struct marks {
	const struct pp_stacks *stacks;
	const pp_times *times;
	VEC(struct mark) list;
	struct op_index index;
	size_t stack_number;
};

static struct mark *mark_for(struct marks *marks, uint32_t frame, uint32_t slice)
{
	const struct pp_stacks *stacks = marks->stacks;
	uint32_t hash = op_hash_mix(frame, slice), id;

	index_each(id, &marks->index, hash) {
		if (marks->list.items[id].frame == frame && marks->list.items[id].slice == slice)
			return &marks->list.items[id];
	}
	op_index_add(&marks->index, hash, (uint32_t)marks->list.count);
	return vec_push(&marks->list, (struct mark){ pp_function_of(stacks, frame)->line.file,
						     pp_line_in_function(stacks, frame),
						     stacks->frames.items[frame].function,
						     .frame = frame, .slice = slice });
}

static void add_stack(void *context, const struct pp_stack *stack)
{
	struct marks *marks = context;
	uint32_t slice = pp_times_find(marks->times, stack);

	marks->stack_number++;
	for (size_t i = 0; i < stack->depth; i++) {
		if (!pp_function_of(marks->stacks, stack->frames[i])->line.file ||
		    !pp_line_in_function(marks->stacks, stack->frames[i]))
			continue;

		struct mark *mark = mark_for(marks, stack->frames[i], slice);

		mark->total += mark->last_stack == marks->stack_number ? 0 : stack->count;
		mark->last_stack = marks->stack_number;
		mark->self += i == stack->depth - 1 ? stack->count : 0;
	}
}

/* Equal paths are one string. */
static int compare_marks(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	return (a->file == b->file ? 0 : strcmp(a->file, b->file)) ?: OP_COMPARE(a->line, b->line) ?: OP_COMPARE(a->function, b->function);
}

static void put_text_line(FILE *file, const char *text, size_t length)
{
	char shown[MAX_LINE_BYTES + TAB_WIDTH + 1];
	size_t width = 0;

	for (size_t i = 0; i < length && width < MAX_LINE_BYTES; i++) {
		if (text[i] == '\t') {
			do
				shown[width++] = ' ';
			while (width % TAB_WIDTH);
		} else if (text[i] != '\r') {
			shown[width++] = text[i];
		}
	}
	shown[width] = '\0';
	op_put_json(file, shown);
}

/* The marks are those of one file. */
static void put_excerpts(FILE *file, const op_bytes *text, const struct mark *mark,
			 const struct mark *end)
{
	const char *line = (const char *)text->items, *text_end = line + text->count,
		   *separator = "";

	for (uint32_t number = 1; line < text_end; number++) {
		const char *line_end = memchr(line, '\n', (size_t)(text_end - line)) ?: text_end;

		while (mark < end && mark->line + CONTEXT_LINES < number)
			mark++;
		if (mark < end && number + CONTEXT_LINES >= mark->line) {
			fprintf(file, "%s\"%u\":", separator, number);
			put_text_line(file, line, (size_t)(line_end - line));
			separator = ",";
		}
		line = line_end + 1;
	}
}

static const struct pp_image *image_of(const struct pp_stacks *stacks, const struct mark *mark)
{
	return &stacks->profile->images.items[stacks->functions.items[mark->function].image];
}

static void put_file(FILE *file, const struct pp_stacks *stacks,
		     const struct pp_source_search *search, const struct mark *first,
		     const struct mark *end)
{
	OP_CLEANUP(pp_source_file_free) struct pp_source_file source = { 0 };
	const struct pp_image *oldest = image_of(stacks, first), *newest = oldest;

	/* The page has one text for a path: with the newest, an older build gets its warning. */
	for (const struct mark *mark = first; mark < end; mark++) {
		const struct pp_image *image = image_of(stacks, mark);

		oldest = image->mtime < oldest->mtime ? image : oldest;
		newest = image->mtime > newest->mtime ? image : newest;
	}

	uint64_t built = oldest->mtime;
	struct op_error err;
	bool found = pp_source_file_read(
		&source, (struct pp_source_name){ first->file, newest->archive }, search, &err);

	fputs("{\"file\":", file);
	op_put_json(file, first->file);
	fprintf(file, ",\"isNewer\":%d,\"text\":{",
		found && built && (uint64_t)source.status.st_mtime > built);
	if (found)
		put_excerpts(file, &source.text, first, end);
	fputs("}}", file);
}

void pp_put_html_sources(FILE *file, const struct pp_stacks *stacks, const pp_times *times,
			 const struct pp_source_search *search)
{
	struct marks marks = { stacks, times };

	pp_stacks_each(stacks, add_stack, &marks);
	op_index_free(&marks.index);
	vec_sort(&marks.list, compare_marks);
	fputs("\"lines\":[", file);
	vec_each(mark, &marks.list)
		fprintf(file, "%s[%u,%u,%" PRIu64 ",%" PRIu64 ",%u]",
			mark == marks.list.items ? "" : ",", mark->function, mark->line, mark->self,
			mark->total, mark->slice);
	fputs("],\n\"sources\":[", file);
	for (size_t first = 0, end = 0; first < marks.list.count; first = end) {
		while (end < marks.list.count &&
		       marks.list.items[end].file == marks.list.items[first].file)
			end++;
		fputs(first ? ",\n" : "", file);
		put_file(file, stacks, search, marks.list.items + first, marks.list.items + end);
	}
	fputs("],\n", file);
	vec_free(&marks.list);
}
