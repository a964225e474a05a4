/* Two profiles side by side: the rows of the new one, each with what it had in the old. */
#ifndef PP_MODEL_DIFFERENCE_H
#define PP_MODEL_DIFFERENCE_H

#include "libpp/model/symbols.h"

/*
 * Pairs symbols by application, image and name, and adds the rows that only the old profile has.
 * `across_paths` pairs images by base name, takes each image's nameless code as one, and a
 * function with its clones.
 */
void pp_symbols_pair(struct pp_symbols *symbols, struct pp_profile *profile,
		     const struct pp_symbols *old_symbols, const struct pp_profile *old_profile,
		     bool across_paths);

/* The change of a row's share, relative to the old share, in percent. */
double pp_share_change(const struct pp_profile *profile, const struct pp_symbols *symbols,
		       const struct pp_symbol_row *row, size_t column);

/* Whether the two have the same events and counts on the same axis. */
bool pp_columns_match(const struct pp_columns *a, const struct pp_columns *b, struct op_error *err);

/* By its share; or if the rows have been paired, by the size of the change in that. */
bool pp_symbol_reaches(const struct pp_profile *profile, const struct pp_symbols *symbols,
		       const struct pp_symbol_row *row, double threshold);

#endif
