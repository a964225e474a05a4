/* A sweep over the compilation units that hold some addresses, which lines and inlines share. */
#ifndef PP_SYMBOLIZE_UNITS_H
#define PP_SYMBOLIZE_UNITS_H

#include <elfutils/libdw.h>

#include "libop/base/pool.h"

struct pp_line {
	const char *file; /* pooled; NULL if there is no information */
	uint32_t number;
};

/* A function that was inlined, and the line in its caller where that happened. */
struct pp_inline {
	const char *name; /* pooled and still mangled */
	struct pp_line call;
	uint64_t origin; /* tells it from others of its name; 0 if there are none */
};

typedef VEC(struct pp_inline) pp_inlines;

struct pp_query {
	uint64_t vma;
	bool is_entry; /* of a function: of several lines there, its own rather than the last */
	struct pp_line *line; /* either answer may be NULL, for not wanted */
	pp_inlines *inlines;  /* outermost first */
	bool in_function;     /* the sweep's own */
};

typedef VEC(struct pp_query) pp_queries;

struct pp_unit {
	Dwarf_Die die;
	Dwarf_Die tree; /* the same, or its split half */
	struct op_pool *pool;
	/* Neighbouring addresses mostly share a file. */
	const char *last_raw_name;
	const char *last_name;
};

/* The pooled, whole path of a file that the unit names. */
const char *pp_unit_file(struct pp_unit *unit, const char *name);

/* Calls `visit` for each of the sorted queries within a DIE's ranges; returns whether there was
 * one. */
bool pp_queries_within(Dwarf_Die *die, pp_queries *queries,
		       void (*visit)(void *context, struct pp_query *query), void *context);

#endif
