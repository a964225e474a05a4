#include "libpp/symbolize/inlines.h"

#include <dwarf.h>

#define MAX_NESTING 1000

struct walk {
	struct pp_unit *unit;
	pp_queries *queries;
	bool with_lines;
	bool is_thorough;
	Dwarf_Die die; /* the inlined call at hand */
	struct pp_inline found;
};

static const char *name_of(Dwarf_Die *die)
{
	static const unsigned int sources[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name,
						DW_AT_name };
	Dwarf_Attribute attribute;

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++) {
		const char *name =
			dwarf_formstring(dwarf_attr_integrate(die, sources[i], &attribute));

		if (name)
			return name;
	}
	return "[unnamed inlined function]";
}

/* By where it is declared: a lambda is just "operator()", and a static function may be anything. */
static uint64_t origin_of(Dwarf_Die *die)
{
	int line = 0, column = 0;

	if (dwarf_hasattr_integrate(die, DW_AT_external))
		return 0;
	dwarf_decl_line(die, &line);
	dwarf_decl_column(die, &column);
	return UINT64_C(1) << 63 | (uint64_t)(uint32_t)line << 16 | (uint16_t)column;
}

static struct pp_line call_site(struct pp_unit *unit, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Word file, line;
	Dwarf_Files *files;
	const char *name;

	if (dwarf_formudata(dwarf_attr(die, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line) ||
	    dwarf_getsrcfiles(&unit->die, &files, NULL) ||
	    !(name = dwarf_filesrc(files, (size_t)file, NULL, NULL)))
		return (struct pp_line){ 0 };
	return (struct pp_line){ pp_unit_file(unit, name), (uint32_t)line };
}

static void add_inline(void *context, struct pp_query *query)
{
	struct walk *walk = context;

	if (!query->inlines)
		return;
	if (!walk->found.name) {
		walk->found.name = op_pool_intern(walk->unit->pool, name_of(&walk->die));
		walk->found.origin = origin_of(&walk->die);
		if (walk->with_lines)
			walk->found.call = call_site(walk->unit, &walk->die);
	}
	vec_push(query->inlines, walk->found);
}

/* Identical functions that were merged all claim the address; one chain is all that can be right.
 */
static void enter_function(void *context, struct pp_query *query)
{
	(void)context;
	query->in_function = true;
	if (query->inlines)
		query->inlines->count = 0;
}

/* A function that the compiler split in two shows as inlined into itself, at its own first line. */
static bool is_part_of_caller(Dwarf_Die *die, Dwarf_Die *caller)
{
	Dwarf_Attribute attribute;
	Dwarf_Word call_line;
	int first_line;

	return caller &&
	       !dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &call_line) &&
	       !dwarf_decl_line(die, &first_line) && call_line == (Dwarf_Word)first_line &&
	       name_of(die) == name_of(caller);
}

static void ignore(void *context, struct pp_query *query)
{
	(void)context, (void)query;
}

static bool is_worth_entering(struct walk *walk, Dwarf_Die *die, Dwarf_Die *caller)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_inlined_subroutine:
		walk->die = *die;
		walk->found = (struct pp_inline){ 0 };
		return pp_queries_within(die, walk->queries, ignore, NULL) &&
		       (is_part_of_caller(die, caller) ||
			pp_queries_within(die, walk->queries, add_inline, walk));
	case DW_TAG_subprogram:
		return pp_queries_within(die, walk->queries, enter_function, NULL) ||
		       walk->is_thorough;
	case DW_TAG_lexical_block:
	case DW_TAG_namespace:
	case DW_TAG_module:
		return true;
	default:
		return walk->is_thorough;
	}
}

static void walk_children(struct walk *walk, Dwarf_Die *parent, Dwarf_Die *caller, int nesting)
{
	Dwarf_Die die;

	if (nesting > MAX_NESTING || dwarf_child(parent, &die))
		return;
	do {
		if (is_worth_entering(walk, &die, caller))
			walk_children(walk, &die,
				      dwarf_tag(&die) == DW_TAG_lexical_block ? caller : &die,
				      nesting + 1);
	} while (!dwarf_siblingof(&die, &die));
}

void pp_inlines_resolve(struct pp_unit *unit, pp_queries *queries, bool with_lines)
{
	struct walk walk = { unit, queries, with_lines };
	size_t left = 0;

	walk_children(&walk, &unit->tree, NULL, 0);

	/* Lambdas and the methods of local types lie inside other functions, and inside types. */
	vec_each(query, queries) {
		if (query->inlines && !query->in_function)
			queries->items[left++] = *query;
	}
	queries->count = left;
	walk.is_thorough = true;
	if (left)
		walk_children(&walk, &unit->tree, NULL, 0);
}
