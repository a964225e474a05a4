/* What all our programs share: options through popt, --help, --version, and messages. */
#ifndef CLI_H
#define CLI_H

#include "libop/base/error.h"
#include "libop/base/text.h"

/* Exactly one of flag, value and values is set. */
struct cli_option {
	const char *name; /* NULL ends a table */
	char letter;
	const char *argument; /* its name in --help */
	const char *help;     /* NULL hides the option */
	bool *flag;
	const char **value;   /* the last one given; it lives as long as the cli */
	op_strings *values;   /* all that were given */
	const char *implicit; /* makes the argument optional: the value without one */
};

struct cli {
	const char *synopsis;
	char help_letter; /* besides -?, or 0 */
	char usage_letter;
	bool options_end_at_operand;
	bool help_without_arguments; /* on stderr */
	/* Results. */
	op_strings operands;
	op_strings owned_values;
	bool answered; /* --help or --version was given and has been printed */
};

/* `tables` ends with NULL. */
bool cli_parse(struct cli *cli, const struct cli_option *const *tables, int argc, char **argv,
	       struct op_error *err);
void cli_free(struct cli *cli);

/* One line on stderr after the program's name, with nothing in it that a terminal would obey. */
void cli_say(const char *format, ...) OP_PRINTF(1);

/* Passes notices to cli_say. */
extern const struct op_notifier cli_notifier;

/* The exit status for main: prints the error, if any, and checks that stdout was written. */
int cli_finish(bool ok, const struct op_error *err);

/* Notices kept back until the program knows that it will not fail with one line instead. */
struct cli_held {
	struct op_notifier notifier;
	op_strings texts;
	bool released; /* later ones pass straight through */
};

void cli_held_init(struct cli_held *held);
void cli_held_release(struct cli_held *held);

struct cli_flag {
	const char *name; /* NULL ends a table */
	unsigned int bits;
};

/* ORs the bits of a comma list of names, or of "all". A NULL list is an empty one. */
bool cli_parse_flags(const char *option, const char *list, const struct cli_flag *flags,
		     unsigned int *bits, struct op_error *err);

/* The position of `word` among `choices`, which end with NULL; or -1. */
int cli_parse_choice(const char *option, const char *word, const char *const *choices,
		     struct op_error *err);

#endif
