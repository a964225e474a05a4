#include "libcli/cli.h"

#include <errno.h>
#include <popt.h>
#include <stdarg.h>
#include <stdio.h>

#define PROGRAM program_invocation_short_name

struct parser {
	VEC(struct cli_option) options;
	VEC(struct poptOption) table; /* an option's val is its position plus one */
	bool help;
	bool usage;
	bool version;
};

static void add_option(struct parser *parser, struct cli_option option)
{
	unsigned int info = option.flag ? POPT_ARG_NONE : POPT_ARG_STRING;

	info |= option.implicit ? POPT_ARGFLAG_OPTIONAL : 0;
	info |= option.help ? 0 : POPT_ARGFLAG_DOC_HIDDEN;
	vec_push(&parser->options, option);
	vec_push(&parser->table,
		 (struct poptOption){ option.name, option.letter, info, NULL,
				      (int)parser->options.count, option.help, option.argument });
}

static void add_options(struct parser *parser, const struct cli *cli,
			const struct cli_option *const *tables)
{
	const struct cli_option own[] = {
		{ "version", 'v', NULL, "show the version", .flag = &parser->version },
		{ "help", '?', NULL, "show this help", .flag = &parser->help },
		{ "usage", cli->usage_letter, NULL, "show the options in brief",
		  .flag = &parser->usage },
		{ "help", cli->help_letter, .flag = &parser->help },
	};

	for (; *tables; tables++) {
		for (const struct cli_option *option = *tables; option->name; option++)
			add_option(parser, *option);
	}
	for (size_t i = 0; i < ARRAY_SIZE(own); i++)
		add_option(parser, own[i]);
	vec_push(&parser->table, (struct poptOption)POPT_TABLEEND);
}

static void store(struct cli *cli, const struct cli_option *option, poptContext context)
{
	if (option->flag) {
		*option->flag = true;
		return;
	}

	char *value = poptGetOptArg(context) ?: xstrdup(option->implicit ?: "");

	if (option->values) {
		vec_push(option->values, value);
	} else {
		vec_push(&cli->owned_values, value);
		*option->value = value;
	}
}

static void answer(const struct parser *parser, poptContext context)
{
	if (parser->help) {
		poptPrintHelp(context, stdout, 0);
		printf("\nThe manual has more: man %s\n", PROGRAM);
	} else if (parser->usage) {
		poptPrintUsage(context, stdout, 0);
	} else if (parser->version) {
		printf("%s: oprofile " PACKAGE_VERSION " compiled on " __DATE__ " " __TIME__ "\n",
		       PROGRAM);
	}
}

bool cli_parse(struct cli *cli, const struct cli_option *const *tables, int argc, char **argv,
	       struct op_error *err)
{
	struct parser parser = { 0 };
	int code;

	add_options(&parser, cli, tables);

	poptContext context =
		poptGetContext(PROGRAM, argc, (const char **)argv, parser.table.items,
			       cli->options_end_at_operand ? POPT_CONTEXT_POSIXMEHARDER : 0);

	poptSetOtherOptionHelp(context, cli->synopsis);
	while ((code = poptGetNextOpt(context)) > 0)
		store(cli, &parser.options.items[code - 1], context);
	if (code == -1) {
		for (const char *operand; (operand = poptGetArg(context));)
			vec_push(&cli->operands, xstrdup(operand));
		cli->answered = parser.help || parser.usage || parser.version;
		answer(&parser, context);
		if (argc <= 1 && cli->help_without_arguments) {
			poptPrintHelp(context, stderr, 0);
			cli->answered = true;
		}
	} else {
		op_error_set(err, "%s: %s; \"%s --help\" lists the options",
			     poptBadOption(context, POPT_BADOPTION_NOALIAS), poptStrerror(code),
			     PROGRAM);
	}
	poptFreeContext(context);
	vec_free(&parser.options);
	vec_free(&parser.table);
	return code == -1;
}

void cli_free(struct cli *cli)
{
	op_strings_free(&cli->operands);
	op_strings_free(&cli->owned_values);
}

void cli_say(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	OP_AUTO_FREE char *text = op_vformat(format, args);
	va_end(args);
	OP_AUTO_FREE char *printable = op_printable(text);

	fprintf(stderr, "%s: %s\n", PROGRAM, printable);
}

static void say_notice(void *context, const char *text)
{
	(void)context;
	cli_say("%s", text);
}

const struct op_notifier cli_notifier = { .notify = say_notice };

int cli_finish(bool ok, const struct op_error *err)
{
	if (fflush(stdout) || ferror(stdout)) {
		cli_say("cannot write the output: %s", strerror(errno));
		return EXIT_FAILURE;
	}
	if (!ok && *err->text)
		cli_say("%s", err->text);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void hold_notice(void *context, const char *text)
{
	struct cli_held *held = context;

	if (held->released)
		cli_say("%s", text);
	else
		vec_push(&held->texts, xstrdup(text));
}

void cli_held_init(struct cli_held *held)
{
	*held = (struct cli_held){ .notifier = { hold_notice, held } };
}

void cli_held_release(struct cli_held *held)
{
	vec_each(text, &held->texts)
		cli_say("%s", *text);
	op_strings_free(&held->texts);
	held->released = true;
}

static bool refuse_flag(const char *option, const char *item, const struct cli_flag *flags,
			struct op_error *err)
{
	OP_AUTO_FREE char *known = xstrdup("");

	for (; flags->name; flags++)
		known = reconcat(known, known, flags->name, ", ", NULL);
	return op_fail(err, "%s: \"%s\" is unknown; choose from %sall", option, item, known);
}

bool cli_parse_flags(const char *option, const char *list, const struct cli_flag *flags,
		     unsigned int *bits, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	*bits = 0;
	op_list_split(list ?: "", &items);
	vec_each(item, &items) {
		bool known = false;

		for (const struct cli_flag *flag = flags; flag->name; flag++) {
			if (!strcasecmp(*item, flag->name) || !strcasecmp(*item, "all")) {
				*bits |= flag->bits;
				known = true;
			}
		}
		if (!known)
			return refuse_flag(option, *item, flags, err);
	}
	return true;
}

int cli_parse_choice(const char *option, const char *word, const char *const *choices,
		     struct op_error *err)
{
	OP_AUTO_FREE char *known = xstrdup("");

	for (int i = 0; choices[i]; i++) {
		if (!strcasecmp(word, choices[i]))
			return i;
		known = reconcat(known, known,
				 !i		  ? ""
				 : choices[i + 1] ? ", "
						  : " and ",
				 choices[i], NULL);
	}
	op_error_set(err, "%s \"%s\": choose from %s", option, word, known);
	return -1;
}
