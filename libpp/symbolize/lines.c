#include "libpp/symbolize/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

struct unit {
	Dwarf_Die die;
	Dwarf_Lines *rows; /* by address; read when first needed */
	size_t row_count;
	struct op_pool *pool;
	/* Neighbouring addresses mostly share a file. */
	const char *last_raw_name;
	const char *last_name;
};

static uint64_t row_address(const struct unit *unit, size_t row)
{
	Dwarf_Addr address = 0;

	dwarf_lineaddr(dwarf_onesrcline(unit->rows, row), &address);
	return address;
}

static bool row_ends_sequence(const struct unit *unit, size_t row)
{
	bool ends = true;

	dwarf_lineendsequence(dwarf_onesrcline(unit->rows, row), &ends);
	return ends;
}

static Dwarf_Line *find_row(const struct unit *unit, const struct pp_line_query *query)
{
	size_t low = 0, high = unit->row_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (row_address(unit, middle) <= query->vma)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || row_ends_sequence(unit, low - 1))
		return NULL;
	while (query->is_entry && low > 1 && row_address(unit, low - 2) == query->vma &&
	       !row_ends_sequence(unit, low - 2))
		low--;
	return dwarf_onesrcline(unit->rows, low - 1);
}

/* A relative name is from the directory where the unit was compiled. */
static const char *full_name(struct unit *unit, const char *name)
{
	Dwarf_Attribute attribute;
	const char *directory =
		dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
	bool is_whole = name[0] == '/' || !directory || op_skip_prefix(name, directory);
	OP_AUTO_FREE char *joined = is_whole ? xstrdup(name) : concat(directory, "/", name, NULL);
	/* So that a header which units reach by different ways is one file. */
	OP_AUTO_FREE char *real =
		strstr(joined, "/./") || strstr(joined, "/../") ? realpath(joined, NULL) : NULL;

	return op_pool_intern(unit->pool, real ?: joined);
}

static void answer(struct unit *unit, const struct pp_line_query *query)
{
	if (!unit->rows && dwarf_getsrclines(&unit->die, &unit->rows, &unit->row_count))
		return;

	Dwarf_Line *row = find_row(unit, query);
	const char *name = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
	int number;

	if (!name || dwarf_lineno(row, &number))
		return;
	if (name != unit->last_raw_name) {
		unit->last_raw_name = name;
		unit->last_name = full_name(unit, name);
	}
	*query->answer = (struct pp_line){ unit->last_name, (uint32_t)number };
}

/* By the unit's own ranges, since not every compiler writes .debug_aranges. */
static void sweep_unit(struct unit *unit, const pp_line_queries *queries)
{
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(&unit->die, next, &base, &start, &end)) > 0;) {
		/* Code that the linker dropped is left at address 0 or 1. */
		if (start <= 1)
			continue;
		for (size_t i = vec_upper_bound(queries, vma, start - 1);
		     i < queries->count && queries->items[i].vma < end; i++) {
			if (!queries->items[i].answer->file)
				answer(unit, &queries->items[i]);
		}
	}
}

static int compare_queries(const void *a, const void *b)
{
	return OP_COMPARE(((const struct pp_line_query *)a)->vma,
			  ((const struct pp_line_query *)b)->vma);
}

void pp_lines_resolve(Dwarf *dwarf, pp_line_queries *queries, struct op_pool *pool)
{
	Dwarf_Die die;

	vec_sort(queries, compare_queries);
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL);)
		sweep_unit(&(struct unit){ .die = die, .pool = pool }, queries);
}
