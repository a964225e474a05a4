/* A profile's columns turned into rows, for opreport --by. */
#ifndef PP_MODEL_SLICES_H
#define PP_MODEL_SLICES_H

#include "libpp/model/summary.h"
#include "libpp/model/symbols.h"

struct pp_slice {
	uint32_t column;
	const struct pp_symbol_row *row; /* NULL without symbols */
	uint32_t application;		 /* without symbols, the column's busiest */
	uint64_t samples;
};

struct pp_slices {
	VEC(struct pp_slice) rows; /* the busiest column first, and in each the busiest symbol */
	uint64_t total;
};

void pp_slices_of_summary(struct pp_slices *slices, const struct pp_profile *profile,
			  const struct pp_summary *summary);
void pp_slices_of_symbols(struct pp_slices *slices, const struct pp_profile *profile,
			  const struct pp_symbols *symbols);
void pp_slices_free(struct pp_slices *slices);

#endif
