/* The change in each function's absolute cost between two profiles, with its sampling error. */
#ifndef PP_MODEL_COMPARISON_H
#define PP_MODEL_COMPARISON_H

#include "libpp/model/noise.h"
#include "libpp/model/symbols.h"
#include "libpp/model/tree.h"

struct pp_compared {
	const struct pp_symbol_row *row; /* NULL for the total */
	uint64_t old_samples;
	uint64_t new_samples;
	struct pp_change change;
};

struct pp_comparison {
	const struct pp_profile *profile;
	const struct op_event *event;
	struct pp_compared total;
	VEC(struct pp_compared) rows; /* real changes first, and each kind by falling size */
};

/* Whether each has one event, and that is the same but for its count. */
bool pp_can_compare(const struct pp_columns *old_columns, const struct pp_columns *columns,
		    struct op_error *err);

/* Of rows that have been paired. */
void pp_compare(struct pp_comparison *comparison, const struct pp_profile *profile,
		const struct pp_symbols *symbols, const struct op_event *old_event);
void pp_comparison_free(struct pp_comparison *comparison);

/* By the same path of names: each node's cost less the old, over the greater. The caller frees it.
 */
double *pp_compare_trees(const struct pp_tree *old_tree, const struct pp_tree *tree);

/* A real change always does; else the function's share of either profile must. */
static inline bool pp_compared_reaches(const struct pp_comparison *comparison,
				       const struct pp_compared *row, double threshold)
{
	return pp_change_is_real(&row->change) ||
	       pp_percent(row->old_samples, comparison->total.old_samples) >= threshold ||
	       pp_percent(row->new_samples, comparison->total.new_samples) >= threshold;
}

/* If both are intervals of timelines, scales the old costs to the length of the new one. */
void pp_match_lengths(struct pp_profile *old_profile, const struct pp_profile *profile,
		      const struct op_notifier *notifier);

#endif
