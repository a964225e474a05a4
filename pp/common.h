/* The options and the first steps that all the reporting programs share. */
#ifndef PP_COMMON_H
#define PP_COMMON_H

#include "libcli/cli.h"
#include "libpp/model/stacks.h"
#include "libpp/model/symbols.h"

/* The groups of shared options that not every program has. */
enum {
	COMMON_THRESHOLD = 1 << 0,
	COMMON_DEMANGLE = 1 << 1,
	COMMON_SYMBOLS = 1 << 2, /* --merge, and the lists of symbols */
	COMMON_ALL = 7,
};

#define NO_STACKS \
	"no stacks were recorded, so the view is flat; use operf -g, or opcontrol --callgraph"

struct common {
	struct cli cli;
	struct pp_select_options select;
	struct pp_symbol_options symbols;
	double threshold;
	bool has_threshold;
	bool show_runs;
	bool compares_runs;
	char *root;
	op_strings roots; /* of the profiles loaded so far */
	char *command_line;
	const char *merge_text;
	struct op_notifier notifier; /* prints, and keeps the warnings */
	op_strings said;
	op_strings warnings;
	struct pp_profile profile;
};

/* `own` is the program's own options. */
bool common_parse(struct common *common, const struct cli_option *own, unsigned int groups,
		  int argc, char **argv, struct op_error *err);

/* A number from 0 to `limit`, which may have a "%" after it. */
bool common_parse_percent(const char *option, const char *text, double limit, double *percent,
			  struct op_error *err);

/* Reads what the words of a specification select. Of two profiles, `common`'s own comes last. */
bool common_load(struct common *common, const op_strings *words, struct pp_profile *profile,
		 struct op_error *err);

/* The same, summed over threads and CPUs, and then as stacks. */
bool common_load_stacks(struct common *common, const op_strings *words, struct pp_profile *profile,
			struct pp_stacks *stacks, struct op_error *err);

/* For when no format was chosen: warns if `path` ends like one of `formats`, whose first is text.
 */
void common_check_ending(const char *path, const char *const *formats);

/* Sends standard output to `path`, unless that is NULL. */
bool common_redirect(const char *path, struct op_error *err);

void common_free(struct common *common);

#endif
