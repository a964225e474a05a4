/* opgprof: one binary's samples and call arcs, as gprof's gmon.out. */
#include "libpp/export/gmon.h"
#include "libpp/model/call_graph.h"
#include "pp/common.h"

/* `paths` gets each once, however many builds have it. */
static size_t count_binaries(const struct pp_profile *profile, bool own_only, uint32_t *found,
			     op_strings *paths)
{
	const struct db_data *data = &profile->selection.data;
	size_t builds = 0;

	for (uint32_t id = 0; id < data->images.count; id++) {
		const char *path = profile->images.items[id].path;
		bool is_there = false;

		vec_each(count, &data->images.items[id].counts)
			is_there |=
				!own_only || data->contexts.items[count->context].application == id;
		if (!is_there)
			continue;
		*found = id;
		builds++;
		if (!op_strings_contain(paths, path))
			vec_push(paths, xstrdup(path));
	}
	return builds;
}

/* Libraries are tried only if no program is selected. */
static bool choose_binary(struct pp_profile *profile, uint32_t *binary, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };

	if (pp_column_count(profile) > 1)
		return op_fail(err, "gprof takes one event; choose with event:NAME and count:N");
	if ((count_binaries(profile, true, binary, &names)
		     ?: count_binaries(profile, false, binary, &names)) == 1)
		return true;

	OP_AUTO_FREE char *list = op_strings_join(&names, ", ");

	if (names.count == 1)
		return op_fail(err,
			       "gprof takes one build, and the samples are of several of %s; "
			       "select one session or archive, or name a file of one build",
			       list);
	return op_fail(err, "gprof takes one binary; name one of %.800s", list);
}

/* The rows of the binary, and of their arcs those that stay within it. */
static void keep_binary(struct pp_symbols *symbols, uint32_t binary)
{
	size_t kept = 0;

	symbols->totals[0] = 0;
	vec_each(row, &symbols->rows) {
		size_t arcs = 0;

		if (row->image != binary) {
			vec_free(&row->details);
			continue;
		}
		vec_each(arc, &row->callees) {
			if (arc->end->image == binary)
				row->callees.items[arcs++] = *arc;
		}
		row->callees.count = arcs;
		symbols->totals[0] += row->counts[0];
		symbols->rows.items[kept++] = *row;
	}
	symbols->rows.count = kept;
}

static bool run(struct common *common, const char *path, struct op_error *err)
{
	struct pp_profile *profile = &common->profile;
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };
	OP_CLEANUP(pp_symbols_free) struct pp_symbols graph = { 0 };
	uint32_t binary = 0;

	common->select.merge = PP_MERGE_CPU | PP_MERGE_TGID | PP_MERGE_UNIT_MASK | PP_MERGE_LIBRARY;
	common->select.wants_calls = true;
	if (!common_load(common, &common->cli.operands, profile, err) ||
	    !choose_binary(profile, &binary, err))
		return false;
	/* Other binaries are of no interest here, and neither is it if they are missing. */
	common->symbols.naming.notifier = NULL;
	common->symbols.details = true;
	if (!pp_symbols_build(&symbols, profile, &common->symbols, err) ||
	    !pp_call_graph_build(&graph, profile, &common->symbols, err))
		return false;
	keep_binary(&symbols, binary);
	keep_binary(&graph, binary);
	if (!pp_gmon_check(&profile->images.items[binary], &symbols, common->threshold, err) ||
	    !common_redirect(path, err))
		return false;
	pp_write_gmon(stdout, &profile->images.items[binary], &symbols, &graph, common->threshold,
		      &cli_notifier);
	return true;
}

int main(int argc, char **argv)
{
	OP_CLEANUP(common_free) struct common common = { 0 };
	const char *path = "gmon.out";
	const struct cli_option own[] = {
		{ "output-filename", 'o', "FILE", "write there (default gmon.out)",
		  .value = &path },
		{ 0 },
	};
	struct op_error err;
	bool ok = common_parse(&common, own, COMMON_THRESHOLD, argc, argv, &err) &&
		  (common.cli.answered || run(&common, path, &err));

	return cli_finish(ok, &err);
}
