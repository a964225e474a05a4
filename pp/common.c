#include "pp/common.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#include "libop/base/clock.h"
#include "libop/base/file.h"

struct typed {
	const char *image_path;
	const char *root;
	const char *merge;
	const char *threshold;
	const char *included;
	const char *excluded;
	const char *demangle;
	const char *verbose;
};

static bool parse_merge(struct common *common, const char *list, struct op_error *err)
{
	static const struct cli_flag fields[] = {
		{ "cpu", PP_MERGE_CPU },
		{ "tid", PP_MERGE_TID },
		{ "tgid", PP_MERGE_TGID },
		{ "unitmask", PP_MERGE_UNIT_MASK },
		{ "lib", PP_MERGE_LIBRARY },
		{ "library", PP_MERGE_LIBRARY },
		{ 0 },
	};

	if (!cli_parse_flags("--merge", list, fields, &common->select.merge, err))
		return false;
	if (common->select.exclude_dependent && list && strcasestr(list, "lib"))
		return op_fail(
			err, "--merge lib and --exclude-dependent contradict each other; give one");
	return true;
}

bool common_parse_percent(const char *option, const char *text, double limit, double *percent,
			  struct op_error *err)
{
	char *end;

	*percent = strtod(text, &end);
	if (end == text || end[*end == '%'] || !(*percent >= 0 && *percent <= limit))
		return op_fail(err, "%s \"%s\": give a percentage%s, such as 0.5", option, text,
			       isinf(limit) ? "" : " from 0 to 100");
	return true;
}

static bool parse_threshold(struct common *common, const char *text, struct op_error *err)
{
	common->has_threshold = text;
	return !text || common_parse_percent("--threshold", text, 100, &common->threshold, err);
}

static bool parse_demangle(struct common *common, const char *name, struct op_error *err)
{
	static const char *const styles[] = { "normal", "none", "smart", NULL };
	int style = cli_parse_choice("--demangle", name ?: "normal", styles, err);

	common->symbols.naming.demangling = (enum pp_demangling)style;
	return style >= 0;
}

static void note(void *context, const char *text)
{
	struct common *common = context;
	const char *warning = op_skip_prefix(text, "warning: ");

	/* Two profiles mostly have the same things to say. */
	if (op_strings_contain(&common->said, text))
		return;
	vec_push(&common->said, xstrdup(text));
	cli_say("%s", text);
	if (!op_skip_prefix(text, "Using "))
		vec_push(&common->warnings, xstrdup(warning ?: text));
}

static bool parse_verbose(struct common *common, const char *list, struct op_error *err)
{
	enum {
		RUNS = 1,
		BINARIES = 2
	};
	static const struct cli_flag topics[] = {
		{ "debug", RUNS | BINARIES },
		{ "bfd", BINARIES },
		{ "level1", BINARIES },
		{ "sfile", RUNS },
		{ "stats", RUNS },
		{ "xml", RUNS },
		{ 0 },
	};
	unsigned int chosen;

	if (!cli_parse_flags("--verbose", list, topics, &chosen, err))
		return false;
	common->show_runs = chosen & RUNS;
	common->symbols.naming.tracer = chosen & BINARIES ? &cli_notifier : NULL;
	return true;
}

static bool parse_paths(struct common *common, const struct typed *typed, struct op_error *err)
{
	common->root = typed->root ? realpath(typed->root, NULL) : xstrdup("");
	if (!common->root)
		return op_fail(err,
			       "--root %s: %s; give the directory that holds the target's files",
			       typed->root, strerror(errno));
	common->select.root = strcmp(common->root, "/") ? common->root : "";
	op_list_split(typed->image_path ?: "", &common->symbols.naming.search_dirs);
	common->select.search_dirs = &common->symbols.naming.search_dirs;
	return true;
}

bool common_parse(struct common *common, const struct cli_option *own, unsigned int groups,
		  int argc, char **argv, struct op_error *err)
{
	struct typed typed = { 0 };
	/* clang-format off */
	const struct cli_option threshold[] = {
		{ "threshold", 't', "PERCENT", "leave out what has a smaller share",
		  .value = &typed.threshold },
		{ 0 },
	};
	const struct cli_option demangle[] = {
		{ "demangle", 'D', "STYLE", "none, normal (default) or smart", .value = &typed.demangle },
		{ 0 },
	};
	const struct cli_option symbols[] = {
		{ "merge", 'm', "LIST", "sum over cpu, tid, tgid, unitmask, lib or all",
		  .value = &typed.merge },
		{ "include-symbols", 'i', "NAMES", "count only these symbols", .value = &typed.included },
		{ "exclude-symbols", 'e', "NAMES", "leave out these symbols", .value = &typed.excluded },
		{ 0 },
	};
	const struct cli_option shared[] = {
		{ "exclude-dependent", 'x', NULL, "leave out the samples in libraries and the kernel",
		  .flag = &common->select.exclude_dependent },
		{ "session-dir", 0, "DIR", "where the profile is (default ./oprofile_data, else "
		  OP_SESSION_DIR ")", .value = &common->select.session_dir },
		{ "image-path", 'p', "DIRS", "also look for binaries below these",
		  .value = &typed.image_path },
		{ "root", 'R', "DIR", "put this before the path of every binary", .value = &typed.root },
		{ "verbose", 'V', "LIST", "trace debug, bfd, level1, sfile, stats, xml or all",
		  .value = &typed.verbose },
		{ 0 },
	};
	/* clang-format on */

	const struct cli_option none[] = { { 0 } };
	const struct cli_option *tables[] = { own,
					      groups & COMMON_THRESHOLD ? threshold : none,
					      groups & COMMON_SYMBOLS ? symbols : none,
					      groups & COMMON_DEMANGLE ? demangle : none,
					      shared,
					      NULL };

	common->notifier = (struct op_notifier){ note, common };
	common->symbols.naming.notifier = &common->notifier;
	common->command_line = op_strings_join(&(op_strings){ argv, (size_t)argc }, " ");
	common->cli.synopsis = "[OPTION...] [PROFILE SPECIFICATION]";
	if (!cli_parse(&common->cli, tables, argc, argv, err))
		return false;
	common->merge_text = typed.merge;
	op_list_split(typed.included ?: "", &common->symbols.included);
	op_list_split(typed.excluded ?: "", &common->symbols.excluded);
	return common->cli.answered ||
	       (parse_merge(common, typed.merge, err) &&
		parse_threshold(common, typed.threshold, err) &&
		parse_demangle(common, typed.demangle, err) &&
		parse_verbose(common, typed.verbose, err) && parse_paths(common, &typed, err));
}

static void show_run(const struct db_run *run)
{
	time_t start = (time_t)(run->start_unix_ns / OP_NS_PER_S);
	struct tm local = { 0 };
	char date[32];

	localtime_r(&start, &local);
	strftime(date, sizeof(date), "%F %T", &local);
	cli_say("run of %s on %s (Linux %s, %s) through %s: %.3f s, %" PRIu64 " samples, %" PRIu64
		" lost: %s",
		date, run->host, run->kernel, run->machine, run->source,
		op_seconds(run->duration_ns), run->samples, db_run_lost_samples(run), run->command);
}

static bool is_search_dir(const struct common *common, const char *directory)
{
	vec_each(root, &common->roots) {
		OP_AUTO_FREE char *rooted = concat(*root, "/", directory, NULL);

		if (**root && op_is_directory(rooted))
			return true;
	}
	return op_is_directory(directory);
}

static bool check_search_dirs(const struct common *common, struct op_error *err)
{
	vec_each(directory, &common->symbols.naming.search_dirs) {
		if (!is_search_dir(common, *directory))
			return op_fail(err,
				       "--image-path %s: %s; give directories that hold binaries",
				       *directory, strerror(errno));
	}
	return true;
}

static void note_roots(struct common *common, const struct pp_spec *spec)
{
	vec_each(archive, &spec->archives)
		vec_push(&common->roots, xstrdup(*archive));
	if (!spec->archives.count)
		vec_push(&common->roots, xstrdup(common->select.root));
}

bool common_load(struct common *common, const op_strings *words, struct pp_profile *profile,
		 struct op_error *err)
{
	OP_CLEANUP(pp_spec_free) struct pp_spec spec = { 0 };

	if (!pp_spec_parse(&spec, words, err))
		return false;
	note_roots(common, &spec);
	/* Of two profiles, only one need have the directory. */
	if ((profile == &common->profile && !check_search_dirs(common, err)) ||
	    !pp_select(&profile->selection, &spec, &common->select, &common->notifier, err))
		return false;
	pp_profile_init(profile);
	if (common->compares_runs)
		pp_profile_forget_processes(profile);
	if (common->show_runs) {
		vec_each(run, &profile->selection.data.runs)
			show_run(run);
	}
	return true;
}

bool common_load_stacks(struct common *common, const op_strings *words, struct pp_profile *profile,
			struct pp_stacks *stacks, struct op_error *err)
{
	const struct db_data *data = &profile->selection.data;
	bool has_stacks = false, has_arcs = false;

	common->select.merge |= PP_MERGE_CPU | PP_MERGE_TGID;
	common->select.wants_calls = true;
	if (!common_load(common, words, profile, err))
		return false;
	vec_each(stack, &data->stacks) {
		has_stacks |= data->contexts.items[stack->context].calls == DB_STACKS;
		has_arcs |= data->contexts.items[stack->context].calls == DB_ARCS;
	}
	if (!has_stacks)
		cli_say("%s", has_arcs ? "this session has OProfile's arcs, not stacks, so the "
					 "view is flat; opreport -c shows the arcs"
				       : NO_STACKS);
	pp_stacks_build(stacks, profile, &common->symbols.naming);
	return true;
}

void common_check_ending(const char *path, const char *const *formats)
{
	const char *dot = path ? strrchr(path, '.') : NULL;

	for (const char *const *format = formats + 1; dot && *format; format++) {
		if (!strcmp(dot + 1, *format))
			cli_say("warning: %s will hold text; add --format=%s", path, *format);
	}
}

bool common_redirect(const char *path, struct op_error *err)
{
	return !path || freopen(path, "we", stdout) || op_fail_errno(err, "cannot write %s", path);
}

void common_free(struct common *common)
{
	pp_profile_free(&common->profile);
	pp_symbol_options_free(&common->symbols);
	free(common->root);
	op_strings_free(&common->roots);
	free(common->command_line);
	op_strings_free(&common->warnings);
	op_strings_free(&common->said);
	cli_free(&common->cli);
}
