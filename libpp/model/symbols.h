/* Samples by application and function, and if asked by address. */
#ifndef PP_SYMBOLS_H
#define PP_SYMBOLS_H

#include "libpp/model/naming.h"
#include "libpp/model/profile.h"
#include "libpp/symbolize/demangle.h"
#include "libpp/symbolize/symbolizer.h"

struct pp_symbol_options {
	struct pp_naming naming;
	op_strings included; /* empty: all. Mangled names, or as they are shown */
	op_strings excluded;

	bool details;
};

void pp_symbol_options_free(struct pp_symbol_options *options);

struct pp_detail {
	uint64_t vma;
	struct pp_line line;
	uint64_t *counts;
};

struct pp_arc {
	const struct pp_symbol_row *end;
	const uint64_t *counts;
	bool is_self; /* the symbol's own samples, which are listed among its callees */
};

typedef VEC(struct pp_arc) pp_arcs;

struct pp_symbol_row {
	uint32_t application;
	uint32_t image;
	struct pp_symbol symbol;
	const char *name; /* to show; unnamed code goes by the name of its image */
	uint64_t *counts;
	VEC(struct pp_detail) details; /* by address */
	pp_arcs callers;	       /* in a call graph; by falling count */
	pp_arcs callees;
	uint64_t
		*old_counts; /* against an old profile: its counts, or NULL if it had no such row */
	bool is_gone;	     /* only the old one has it, and `counts` are its */
};

struct pp_symbols {
	VEC(struct pp_symbol_row) rows;
	uint64_t *totals;
	const uint64_t *old_totals;	/* NULL unless the rows have been paired with old ones */
	VEC(struct pp_symbol_row) ends; /* of the arcs; they own those, and do not move */
};

/* That the options leave no symbol is an error. */
bool pp_symbols_build(struct pp_symbols *symbols, struct pp_profile *profile,
		      const struct pp_symbol_options *options, struct op_error *err);
void pp_symbols_free(struct pp_symbols *symbols);

/* The parts of that, for whoever gathers rows in another way. */
struct pp_symbol_row pp_symbol_row_new(struct pp_profile *profile,
				       const struct pp_symbol_options *options,
				       uint32_t application, uint32_t image,
				       const struct pp_symbol *symbol);
bool pp_symbol_is_wanted(const struct pp_symbol_options *options, const struct pp_symbol_row *row);
bool pp_symbols_check(const struct pp_symbols *symbols, struct op_error *err);

#endif
