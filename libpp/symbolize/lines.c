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
	while (query->is_entry && low > 1 && row_address(rows, low - 2) == query->vma &&
	       !row_ends_sequence(rows, low - 2))
		low--;
	return dwarf_onesrcline(rows->items, low - 1);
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
