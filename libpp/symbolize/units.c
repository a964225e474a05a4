#include "libpp/symbolize/units.h"

#include <dwarf.h>

const char *pp_unit_file(struct pp_unit *unit, const char *name)
{
	if (name == unit->last_raw_name)
		return unit->last_name;

	Dwarf_Attribute attribute;
	const char *directory =
		dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
	bool is_whole = name[0] == '/' || !directory || op_skip_prefix(name, directory);
	OP_AUTO_FREE char *joined = is_whole ? xstrdup(name) : concat(directory, "/", name, NULL);
	/* So that a header which units reach by different ways is one file. */
	OP_AUTO_FREE char *real =
		*joined == '/' && (strstr(joined, "/./") || strstr(joined, "/../"))
			? realpath(joined, NULL)
			: NULL;

	unit->last_raw_name = name;
	unit->last_name = op_pool_intern(unit->pool, real ?: joined);
	return unit->last_name;
}

bool pp_queries_within(Dwarf_Die *die, pp_queries *queries,
		       void (*visit)(void *context, struct pp_query *query), void *context)
{
	Dwarf_Addr base, start, end;
	bool any = false;

	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		/* Code that the linker dropped is left at address 0 or 1. */
		if (start <= 1)
			continue;
		for (size_t i = vec_upper_bound(queries, vma, start - 1);
		     i < queries->count && queries->items[i].vma < end; i++) {
			visit(context, &queries->items[i]);
			any = true;
		}
	}
	return any;
}
