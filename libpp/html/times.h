/* The page's timeline: its slices, and the samples that each node of the tree has in each. */
#ifndef PP_HTML_TIMES_H
#define PP_HTML_TIMES_H

#include "libpp/model/tree.h"

typedef VEC(struct op_span) pp_times;

/* In order. Samples without a time come first, as a slice of no length. Empty if none has a time.
 */
void pp_times_list(pp_times *times, const struct pp_stacks *stacks);

/* 0 if there are none. */
uint32_t pp_times_find(const pp_times *times, const struct pp_stack *stack);

/* The member "slices". The tree must be whole, top-down, and have the applications. */
void pp_put_html_slices(FILE *file, const struct pp_tree *tree, const pp_times *times);

#endif
