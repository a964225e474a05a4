/* Symbols with their callers and callees, from stacks or from the original's arcs. */
#ifndef PP_MODEL_CALL_GRAPH_H
#define PP_MODEL_CALL_GRAPH_H

#include "libpp/model/symbols.h"

/* A row for every symbol that has samples or arcs. An arc counts once for each sample. */
bool pp_call_graph_build(struct pp_symbols *symbols, struct pp_profile *profile,
			 const struct pp_symbol_options *options, struct op_error *err);

/* How many of the first arcs reach the threshold, as shares of `sums`, which it adds them all to.
 */
size_t pp_arcs_shown(const struct pp_profile *profile, const pp_arcs *arcs, double threshold,
		     bool are_callers, uint64_t *sums);

#endif
