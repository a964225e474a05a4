#include "libpp/select/selection.h"

#include "libdb/session/directory.h"
#include "libdb/session/reader.h"
#include "libdb/stacks.h"
#include "libop/base/file.h"
#include "libop/settings/paths.h"
#include "libpp/select/explain.h"

struct chooser {
	const struct pp_spec *spec;
	struct pp_locator *locator;
	bool exclude_dependent;
	bool wants_calls;
	struct db_time_query time;
	bool had_counts; /* before any were dropped */
};

bool pp_is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static bool wants_file(void *context, const struct db_image_key *application,
		       const struct db_image_key *image)
{
	struct chooser *chooser = context;

	chooser->had_counts = true;
	return pp_verdicts_select(pp_spec_judge_image(chooser->spec, chooser->locator, application),
				  pp_spec_judge_image(chooser->spec, chooser->locator, image));
}

static char *choose_session_dir(const char *given, const struct op_notifier *notifier)
{

	if (given)
		return xstrdup(given);

	char *dir = op_is_directory(OP_LOCAL_SESSION_DIR) ? lrealpath(OP_LOCAL_SESSION_DIR)
							  : xstrdup(OP_SESSION_DIR);

	if (op_is_directory(dir))
		op_notify(notifier, "Using %s/samples/ for samples directory.", dir);
	return dir;
}

char *pp_session_path(const struct pp_spec *spec, const struct pp_select_options *options,
		      const struct op_notifier *notifier)
{
	const char *name = spec->sessions.count ? spec->sessions.items[0] : DB_CURRENT;

	if (pp_session_is_path(name))
		return xstrdup(name);

	OP_AUTO_FREE char *directory =
		spec->archives.count ? concat(spec->archives.items[0], PP_ARCHIVE_SESSION_DIR, NULL)
				     : choose_session_dir(options->session_dir, notifier);

	return db_session_path(directory, name);
}

static bool was_read(const struct pp_selection *selection, const char *path)
{
	vec_each(known, &selection->session_paths) {
		if (pp_is_same_file(*known, path))
			return true;
	}
	return false;
}

static bool read_session(struct pp_selection *selection, struct chooser *chooser, const char *path,
			 const struct op_notifier *notifier, struct op_error *err)
{
	if (was_read(selection, path))
		return true;
	vec_push(&selection->session_paths, xstrdup(path));
	if (db_session_read(
		    path,
		    &(struct db_filter){ wants_file, chooser, chooser->wants_calls, chooser->time },
		    &selection->data, notifier, err))
		return true;
	pp_explain_unreadable(path, err);
	return false;
}

static void list_sessions(struct pp_selection *selection, const op_strings *names,
			  const char *given_dir, op_strings *paths,
			  const struct op_notifier *notifier)
{
	vec_each(archive, &selection->archives)
		vec_push(&selection->session_dirs, concat(*archive, PP_ARCHIVE_SESSION_DIR, NULL));
	vec_each(name, names) {
		if (!pp_session_is_path(*name) && !selection->session_dirs.count)
			vec_push(&selection->session_dirs, choose_session_dir(given_dir, notifier));
		for (size_t i = 0; !pp_session_is_path(*name) && i < selection->session_dirs.count;
		     i++)
			vec_push(paths, db_session_path(selection->session_dirs.items[i], *name));
	}
	vec_each(name, names) {
		if (pp_session_is_path(*name)) {
			vec_push(paths, xstrdup(*name));
			vec_push(&selection->session_dirs, concat(*name, "/../..", NULL));
		}
	}
}

static void note_archive(struct pp_selection *selection, const char *session_path)
{
	const char *holder = NULL;

	vec_each(archive, &selection->archives) {
		if (op_skip_prefix(op_skip_prefix(session_path, *archive) ?: "",
				   PP_ARCHIVE_SESSION_DIR))
			holder = *archive;
	}
	while (selection->archive_of_image.count < selection->data.images.count)
		vec_push(&selection->archive_of_image, holder);
}

static bool read_sessions(struct pp_selection *selection, struct chooser *chooser,
			  const struct pp_select_options *options,
			  const struct op_notifier *notifier, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	OP_CLEANUP(op_strings_free) op_strings paths = { 0 };

	if (!options->only_sessions && !pp_spec_sessions(chooser->spec, &names, err))
		return false;
	list_sessions(selection, options->only_sessions ?: &names, options->session_dir, &paths,
		      notifier);
	if (options->instead)
		db_data_merge(&selection->data, options->instead);
	vec_each(path, &paths) {
		if (!options->instead && !read_session(selection, chooser, *path, notifier, err))
			return false;
		note_archive(selection, *path);
	}
	return true;
}

struct verdicts {
	const struct chooser *chooser;
	const struct db_data *data;
	struct pp_image_verdict *of_image;
	bool *of_context;
};

static void judge(struct verdicts *verdicts)
{
	const struct chooser *chooser = verdicts->chooser;
	const struct db_data *data = verdicts->data;
	OP_AUTO_FREE bool *events = XCNEWVEC(bool, data->events.count);

	for (size_t i = 0; i < data->images.count; i++)
		verdicts->of_image[i] = pp_spec_judge_image(chooser->spec, chooser->locator,
							    &data->images.items[i].key);
	for (size_t i = 0; i < data->events.count; i++)
		events[i] = pp_spec_selects_event(chooser->spec, &data->events.items[i]);
	for (size_t i = 0; i < data->contexts.count; i++)
		verdicts->of_context[i] =
			events[data->contexts.items[i].event] &&
			pp_spec_selects_context(chooser->spec, &data->contexts.items[i]);
}

static bool is_selected(const struct verdicts *verdicts, uint32_t context, uint32_t image)
{
	uint32_t application = verdicts->data->contexts.items[context].application;

	return verdicts->of_context[context] &&
	       pp_verdicts_select(verdicts->of_image[application], verdicts->of_image[image]) &&
	       (!verdicts->chooser->exclude_dependent || application == image);
}

/* A stack goes with its sample. */
static void drop_unselected_stacks(struct db_data *data, const struct verdicts *verdicts)
{
	size_t kept = 0;

	vec_each(stack, &data->stacks) {
		if (verdicts->chooser->wants_calls &&
		    is_selected(verdicts, stack->context, data->nodes.items[stack->node].image))
			data->stacks.items[kept++] = *stack;
	}
	data->stacks.count = kept;
	db_data_normalize_stacks(data);
	op_index_free(&data->node_index);
}

/* Returns whether any are left. */
static bool drop_unselected(struct db_data *data, struct chooser *chooser)
{
	OP_AUTO_FREE struct pp_image_verdict *of_image =
		XCNEWVEC(struct pp_image_verdict, data->images.count);
	OP_AUTO_FREE bool *of_context = XCNEWVEC(bool, data->contexts.count);
	struct verdicts verdicts = { chooser, data, of_image, of_context };
	bool any = false;

	judge(&verdicts);
	for (uint32_t id = 0; id < data->images.count; id++) {
		struct db_image *image = &data->images.items[id];
		size_t kept = 0;

		chooser->had_counts |= image->counts.count > 0;
		vec_each(count, &image->counts) {
			if (is_selected(&verdicts, count->context, id))
				image->counts.items[kept++] = *count;
		}
		image->counts.count = kept;
		db_image_normalize(image);
		any |= kept > 0;
	}
	drop_unselected_stacks(data, &verdicts);
	return any || data->stacks.count;
}

bool pp_select(struct pp_selection *selection, const struct pp_spec *spec,
	       const struct pp_select_options *options, const struct op_notifier *notifier,
	       struct op_error *err)
{
	*selection = (struct pp_selection){ .merge = options->merge,
					    .exclude_dependent = options->exclude_dependent,
					    .is_interval = spec->has_time || spec->slice };
	vec_each(archive, &spec->archives) {
		vec_push(&selection->archives, xstrdup(*archive));
		vec_push(&selection->roots, xstrdup(*archive));
	}
	if (!spec->archives.count)
		vec_push(&selection->roots, xstrdup(options->root));

	const op_strings none = { 0 };
	OP_CLEANUP(pp_locator_free)
	struct pp_locator locator = { .finder = { .roots = &selection->roots,
						  .search_dirs = options->search_dirs ?: &none } };
	struct chooser chooser = { spec,
				   &locator,
				   options->exclude_dependent,
				   options->wants_calls,
				   { spec->has_time ? &spec->time : NULL, spec->slice,
				     options->most_times } };

	if (!read_sessions(selection, &chooser, options, notifier, err))
		return false;
	if (db_query_narrows(&chooser.time) && !selection->data.runs.count) {
		pp_explain_no_time(selection->session_paths.items[0], err);
		return false;
	}
	pp_explain_runs(&selection->data, notifier);
	pp_explain_sharing(&selection->data, spec, notifier);
	if (!drop_unselected(&selection->data, &chooser)) {
		pp_explain_nothing(&selection->data, spec, chooser.had_counts, err);
		return false;
	}
	pp_columns_build(&selection->columns, &selection->data, options->merge);
	vec_each(event, &selection->data.events) {
		if (options->every_event && pp_spec_selects_event(spec, event))
			pp_columns_add_event(&selection->columns, event);
	}
	if (options->row_axis != PP_AXIS_EVENT)
		return pp_columns_make_rows(&selection->columns, options->row_axis, err);
	return pp_columns_find_axis(&selection->columns, err) || options->any_axes;
}

void pp_selection_free(struct pp_selection *selection)
{
	db_data_free(&selection->data);
	pp_columns_free(&selection->columns);
	op_strings_free(&selection->archives);
	vec_free(&selection->archive_of_image);
	op_strings_free(&selection->roots);
	op_strings_free(&selection->session_paths);
	op_strings_free(&selection->session_dirs);
}
