/* Samples by application and function, and if asked by address. */
#ifndef PP_SYMBOLS_H
#define PP_SYMBOLS_H

#include "libpp/model/profile.h"
#include "libpp/symbolize/demangle.h"
#include "libpp/symbolize/symbolizer.h"

struct pp_symbol_options {
	op_strings search_dirs;
	op_strings included; /* empty: all. Mangled names, or as they are shown */
	op_strings excluded;
	enum pp_demangling demangling;
	enum pp_line_detail lines;
	bool details;
	const struct op_notifier *tracer; /* hears where each image was found; may be NULL */
};

void pp_symbol_options_free(struct pp_symbol_options *options);

struct pp_detail {
	uint64_t vma;
	struct pp_line line;
	uint64_t *counts;
};

struct pp_symbol_row {
	uint32_t application;
	uint32_t image;
	struct pp_symbol symbol;
	const char *name; /* to show; unnamed code goes by the name of its image */
	uint64_t *counts;
	VEC(struct pp_detail) details; /* by address */
};

struct pp_symbols {
	VEC(struct pp_symbol_row) rows;
	uint64_t *totals;
};

/* That the options leave no symbol is an error. */
bool pp_symbols_build(struct pp_symbols *symbols, struct pp_profile *profile,
		      const struct pp_symbol_options *options, const struct op_notifier *notifier,
		      struct op_error *err);
void pp_symbols_free(struct pp_symbols *symbols);

#endif
