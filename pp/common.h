/* The options and the first steps that all the reporting programs share. */
#ifndef PP_COMMON_H
#define PP_COMMON_H

#include "libcli/cli.h"
#include "libpp/model/symbols.h"

struct common {
	struct cli cli;
	struct pp_select_options select;
	struct pp_symbol_options symbols;
	double threshold;
	bool has_threshold;
	bool show_runs;
	char *root;
	struct pp_profile profile;
};

/* `own` is the program's own options. */
bool common_parse(struct common *common, const struct cli_option *own, int argc, char **argv,
		  struct op_error *err);

/* Reads what the operands select into the profile. */
bool common_load(struct common *common, struct op_error *err);

void common_free(struct common *common);

#endif
