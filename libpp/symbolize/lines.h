/* Source lines from DWARF, through libdw: one sweep, and only over the units that were sampled. */
#ifndef PP_LINES_H
#define PP_LINES_H

#include <elfutils/libdw.h>

#include "libop/base/pool.h"

struct pp_line {
	const char *file; /* pooled; NULL if there is no information */
	uint32_t number;
};

struct pp_line_query {
	uint64_t vma;
	bool is_entry; /* of a function: of several lines there, its own rather than the last */
	struct pp_line *answer;
};

typedef VEC(struct pp_line_query) pp_line_queries;

/* Sorts the queries. Those with no line keep the answer that they had. */
void pp_lines_resolve(Dwarf *dwarf, pp_line_queries *queries, struct op_pool *pool);

#endif
