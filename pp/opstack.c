/* opstack: call stacks as a tree, a flame graph, or for other tools. */
#include <inttypes.h>

#include "libdb/session/reader.h"
#include "libop/settings/recording.h"
#include "libpp/export/callgrind.h"
#include "libpp/export/folded.h"
#include "libpp/export/pprof.h"
#include "libpp/export/svg.h"
#include "libpp/model/comparison.h"
#include "libpp/select/explain.h"
#include "libpp/text/tree_text.h"
#include "pp/common.h"
#include "pp/operands.h"

#define DEFAULT_TREE_THRESHOLD 0.5

enum format {
	FORMAT_TEXT,
	FORMAT_FOLDED,
	FORMAT_SVG,
	FORMAT_PPROF,
	FORMAT_CALLGRIND,
};

struct opstack {
	struct common common;
	struct pp_tree_options tree;
	enum format format;
	bool compares;
	bool lists_slices;
	const char *focus;
	const char *output_file;
};

struct typed {
	const char *format;
	const char *depth;
	bool no_inline;
};

static bool settle_options(struct opstack *program, const struct typed *typed, struct op_error *err)
{
	static const char *const formats[] = {
		"text", "folded", "svg", "pprof", "callgrind", NULL
	};
	struct common *common = &program->common;

	if (program->lists_slices &&
	    (typed->format || typed->depth || typed->no_inline || program->focus ||
	     program->compares || program->tree.bottom_up || common->has_threshold))
		return op_fail(err,
			       "--list-slices shows no stacks; leave out the options for those");
	program->compares |= operands_have_braces(&common->cli.operands);
	common->compares_runs = program->compares;

	int format = cli_parse_choice("--format",
				      typed->format
					      ?: program->compares ? "svg"
								   : "text",
				      formats, err);

	if (format < 0 || (typed->depth && !op_setting_number("--depth", typed->depth, UINT32_MAX,
							      &program->tree.max_depth, err)))
		return false;
	program->format = (enum format)format;
	if (format == FORMAT_TEXT && !typed->format)
		common_check_ending(program->output_file, formats);

	bool has_lines = format == FORMAT_PPROF || format == FORMAT_CALLGRIND;

	if (has_lines && (program->tree.bottom_up || typed->depth || common->has_threshold))
		return op_fail(err,
			       "--format=%s holds whole stacks; leave out --bottom-up, --depth and "
			       "--threshold",
			       formats[format]);
	if (program->compares && format != FORMAT_SVG)
		return op_fail(err, "two profiles are shown as --format=svg; for a table, use "
				    "opreport --compare");
	if (program->compares && !typed->format && !program->output_file && isatty(STDOUT_FILENO))
		return op_fail(err, "two profiles are shown as a picture; give -o change.svg, or "
				    "for a table use opreport --compare");
	if (format == FORMAT_PPROF && !program->output_file && isatty(STDOUT_FILENO))
		return op_fail(err, "--format=pprof is not text; give a file with -o");
	program->tree.threshold = common->has_threshold || format != FORMAT_TEXT
					  ? common->threshold
					  : DEFAULT_TREE_THRESHOLD;
	program->tree.with_applications = format != FORMAT_TEXT || !program->tree.bottom_up;
	common->symbols.naming.across_builds = program->compares;
	common->symbols.naming.inlines = !typed->no_inline;
	common->symbols.naming.lines = has_lines ? PP_ALL_LINES : PP_NO_LINES;
	return true;
}

static bool parse_words(struct opstack *program, int argc, char **argv, struct op_error *err)
{
	struct typed typed = { 0 };
	/* clang-format off */
	const struct cli_option own[] = {
		{ "bottom-up", 'b', NULL, "start from where the samples fell, and show the callers",
		  .flag = &program->tree.bottom_up },
		{ "focus", 0, "REGEX", "only the stacks through a function that matches",
		  .value = &program->focus },
		{ "compare", 0, NULL, "a flame graph of the operand NEW, coloured by the change from OLD",
		  .flag = &program->compares },
		{ "depth", 0, "N", "show this many levels of calls", .value = &typed.depth },
		{ "no-inline", 0, NULL, "give inlined functions no frames", .flag = &typed.no_inline },
		{ "format", 0, "NAME", "text (default), folded, svg, pprof or callgrind",
		  .value = &typed.format },
		{ "list-slices", 0, NULL, "only list a timeline's finished slices, for scripts", .flag = &program->lists_slices },
		{ "output-file", 'o', "FILE", "write there, not to standard output",
		  .value = &program->output_file },
		{ 0 },
	};
	/* clang-format on */

	return common_parse(&program->common, own, COMMON_THRESHOLD | COMMON_DEMANGLE, argc, argv,
			    err) &&
	       (program->common.cli.answered || settle_options(program, &typed, err));
}

static void write_tree(const struct opstack *program, const struct pp_stacks *stacks)
{
	OP_CLEANUP(pp_tree_free) struct pp_tree tree;
	const struct pp_output out = pp_output_on(stdout);

	pp_tree_build(&tree, stacks, &program->tree);
	if (program->format == FORMAT_FOLDED)
		pp_write_folded(stdout, &tree);
	else if (program->format == FORMAT_SVG)
		pp_write_svg(stdout, &tree, NULL);
	else
		pp_write_tree(&out, &tree, program->tree.bottom_up);
}

/* The old tree is whole: a path that is hidden there would pass for a new one. */
static bool write_changes(struct opstack *program, struct op_error *err)
{
	struct common *common = &program->common;
	OP_CLEANUP(two_sides_free) struct two_sides sides = { 0 };
	OP_CLEANUP(pp_profile_free) struct pp_profile old_profile = { 0 };
	OP_CLEANUP(pp_stacks_free) struct pp_stacks old_stacks = { 0 };
	OP_CLEANUP(pp_stacks_free) struct pp_stacks stacks = { 0 };
	OP_CLEANUP(pp_tree_free) struct pp_tree old_tree = { 0 };
	OP_CLEANUP(pp_tree_free) struct pp_tree tree = { 0 };
	struct pp_tree_options whole = program->tree;

	if (!operands_split(&common->cli.operands, &sides, err) ||
	    !common_load_stacks(common, &sides.old_words, &old_profile, &old_stacks, err) ||
	    !common_load_stacks(common, &sides.new_words, &common->profile, &stacks, err) ||
	    !pp_can_compare(&old_profile.selection.columns, &common->profile.selection.columns,
			    err) ||
	    (program->focus && !pp_stacks_focus(&stacks, program->focus, err)) ||
	    !common_redirect(program->output_file, err))
		return false;
	if (program->focus)
		pp_stacks_focus(&old_stacks, program->focus, err);
	pp_match_lengths(&old_profile, &common->profile, &common->notifier);
	whole.threshold = 0;
	pp_tree_build(&old_tree, &old_stacks, &whole);
	pp_tree_build(&tree, &stacks, &program->tree);

	OP_AUTO_FREE double *changes = pp_compare_trees(&old_tree, &tree);

	pp_write_svg(stdout, &tree, changes);
	return true;
}

static bool list_slices(struct opstack *program, struct op_error *err)
{
	struct common *common = &program->common;
	OP_CLEANUP(pp_spec_free) struct pp_spec spec = { 0 };
	db_slices slices = { 0 };

	if (!pp_spec_parse(&spec, &common->cli.operands, err))
		return false;
	if (common->cli.operands.count > spec.sessions.count || spec.sessions.count > 1)
		return op_fail(err,
			       "--list-slices takes one session:NAME at most; leave out the rest");

	OP_AUTO_FREE char *path = pp_session_path(&spec, &common->select, &common->notifier);

	if (!db_session_list_slices(path, &slices, err)) {
		pp_explain_unreadable(path, err);
		return false;
	}

	bool ok = common_redirect(program->output_file, err);

	vec_each(slice, &slices)
		printf("%" PRIu64 " %" PRId64 " %" PRId64 " %" PRIu64 "\n", slice->serial,
		       slice->span.from_ms, slice->span.until_ms, slice->samples);
	vec_free(&slices);
	return ok;
}

static bool run(struct opstack *program, struct op_error *err)
{
	OP_CLEANUP(pp_stacks_free) struct pp_stacks stacks = { 0 };

	if (program->lists_slices)
		return list_slices(program, err);
	if (program->compares)
		return write_changes(program, err);
	if (!common_load_stacks(&program->common, &program->common.cli.operands,
				&program->common.profile, &stacks, err) ||
	    (program->focus && !pp_stacks_focus(&stacks, program->focus, err)) ||
	    !common_redirect(program->output_file, err))
		return false;
	if (program->format == FORMAT_PPROF)
		return pp_write_pprof(stdout, &stacks, err);
	if (program->format == FORMAT_CALLGRIND)
		pp_write_callgrind(stdout, &stacks);
	else
		write_tree(program, &stacks);
	return true;
}

int main(int argc, char **argv)
{
	struct opstack program = { 0 };
	struct op_error err;
	bool ok = parse_words(&program, argc, argv, &err) &&
		  (program.common.cli.answered || run(&program, &err));

	common_free(&program.common);
	return cli_finish(ok, &err);
}
