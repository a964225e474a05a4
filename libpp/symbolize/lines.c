#include "libpp/symbolize/lines.h"

#include <dwarf.h>

#include "libpp/symbolize/inlines.h"

struct rows {
	Dwarf_Lines *items; /* by address */
	size_t count;
};

static uint64_t row_address(const struct rows *rows, size_t row)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(rows->items, row), &address);
	return address;
}

static bool row_ends_sequence(const struct rows *rows, size_t row)
{
	bool ends = true;

	dwarf_lineendsequence(dwarf_onesrcline(rows->items, row), &ends);
	return ends;
}

struct row_state {
	const char *file;
	int line;
	int column;
	bool is_statement;
};

static struct row_state row_state(const struct rows *rows, size_t row)
{
	Dwarf_Line *line = dwarf_onesrcline(rows->items, row);
	struct row_state state = { dwarf_linesrc(line, NULL, NULL) };

	dwarf_lineno(line, &state.line);
	dwarf_linecol(line, &state.column);
	dwarf_linebeginstatement(line, &state.is_statement);
	return state;
}

static bool rows_agree(const struct rows *rows, size_t left, size_t right)
{
	struct row_state a = row_state(rows, left), b = row_state(rows, right);

	return a.file == b.file && a.line == b.line && a.column == b.column &&
	       a.is_statement == b.is_statement;
}

struct span {
	size_t first;
	size_t last;
};

/*
 * The rows that share the address of `last`. A sequence that ends there may have rows of no length,
 * which libdw sorts after its end marker. They are known by the marker repeating the last of them.
 */
static struct span rows_at(const struct rows *rows, size_t last)
{
	uint64_t address = row_address(rows, last);
	size_t first = last;

	while (first && row_address(rows, first - 1) == address &&
	       !row_ends_sequence(rows, first - 1))
		first--;
	if (first == last || !first || row_address(rows, first - 1) != address)
		return (struct span){ first, last };
	for (size_t row = first; row < last; row++) {
		if (rows_agree(rows, row, first - 1))
			return (struct span){ row + 1, last };
	}
	return (struct span){ first, last - rows_agree(rows, last, first - 1) };
}

static Dwarf_Line *find_row(const struct rows *rows, const struct pp_query *query)
{
	size_t low = 0, high = rows->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (row_address(rows, middle) <= query->vma)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || row_ends_sequence(rows, low - 1))
		return NULL;

	struct span span = rows_at(rows, low - 1);
	bool is_at_entry = query->is_entry && row_address(rows, span.first) == query->vma;

	return dwarf_onesrcline(rows->items, is_at_entry ? span.first : span.last);
}

static void answer_line(struct pp_unit *unit, const struct pp_query *query)
{
	struct rows rows;
	int number;

	if (dwarf_getsrclines(&unit->die, &rows.items, &rows.count))
		return;

	Dwarf_Line *row = find_row(&rows, query);
	const char *name = row ? dwarf_linesrc(row, NULL, NULL) : NULL;

	if (name && !dwarf_lineno(row, &number))
		*query->line = (struct pp_line){ pp_unit_file(unit, name), (uint32_t)number };
}

/* The linker keeps one copy of a template, and may leave several units claiming it. */
static void claim(void *claimed, struct pp_query *query)
{
	if (!query->in_function)
		vec_push((pp_queries *)claimed, *query);
	query->in_function = true;
}

static int compare_queries(const void *a, const void *b)
{
	return OP_COMPARE(((const struct pp_query *)a)->vma, ((const struct pp_query *)b)->vma);
}

/* Returns false if inlines are wanted of a split unit whose other half is missing. */
static bool answer_unit(struct pp_unit *unit, pp_queries *queries)
{
	bool wants_lines = false, wants_inlines = false;
	uint8_t type;

	vec_sort(queries, compare_queries);
	vec_each(query, queries) {
		if (query->line)
			answer_line(unit, query);
		wants_lines |= query->line && query->inlines;
		wants_inlines |= query->inlines != NULL;
	}
	if (!wants_inlines ||
	    dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &unit->tree, NULL, NULL, NULL))
		return true;
	if (type != DW_UT_skeleton)
		unit->tree = unit->die;
	if (unit->tree.addr)
		pp_inlines_resolve(unit, queries, wants_lines);
	return unit->tree.addr;
}

/* By each unit's own ranges, since not every compiler writes .debug_aranges. */
size_t pp_lines_resolve(Dwarf *dwarf, pp_queries *queries, struct op_pool *pool)
{
	pp_queries claimed = { 0 };
	size_t missing = 0;
	Dwarf_Die die;

	vec_sort(queries, compare_queries);
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL);) {
		claimed.count = 0;
		pp_queries_within(&die, queries, claim, &claimed);
		missing += !answer_unit(&(struct pp_unit){ .die = die, .pool = pool }, &claimed);
	}
	vec_free(&claimed);
	return missing;
}
