#include "libpp/select/selection.h"

#include "libdb/session/directory.h"
#include "libdb/session/reader.h"
#include "libdb/stacks.h"
#include "libop/base/file.h"
#include "libop/settings/paths.h"
#include "libpp/select/explain.h"

#define ARCHIVE_SESSION_DIR "/var/lib/oprofile"

struct chooser {
	const struct pp_spec *spec;
	const char *root;
	bool exclude_dependent;
	bool wants_calls;
	bool had_counts; /* before any were dropped */
};

static bool wants_file(void *context, const struct db_image_key *application,
		       const struct db_image_key *image)
{
	struct chooser *chooser = context;

	chooser->had_counts = true;
	return pp_verdicts_select(pp_spec_judge_image(chooser->spec, chooser->root, application),
				  pp_spec_judge_image(chooser->spec, chooser->root, image));
}

static char *choose_session_dir(const struct pp_spec *spec, const char *given,
				const struct op_notifier *notifier)
{
	if (spec->archive)
		return concat(spec->archive, ARCHIVE_SESSION_DIR, NULL);
	if (given)
		return xstrdup(given);

	char *dir = op_is_directory(OP_LOCAL_SESSION_DIR) ? lrealpath(OP_LOCAL_SESSION_DIR)
							  : xstrdup(OP_SESSION_DIR);

	if (op_is_directory(dir))
		op_notify(notifier, "Using %s/samples/ for samples directory.", dir);
	return dir;
}

static bool read_session(struct pp_selection *selection, struct chooser *chooser, const char *name,
			 const struct op_notifier *notifier, struct op_error *err)
{
	bool is_path = name[0] == '.' || name[0] == '/';
	OP_AUTO_FREE char *path =
		is_path ? xstrdup(name) : db_session_path(selection->session_dirs.items[0], name);

	if (is_path)
		vec_push(&selection->session_dirs, concat(path, "/../..", NULL));
	if (db_session_read(path, &(struct db_filter){ wants_file, chooser, chooser->wants_calls },
			    &selection->data, notifier, err))
		return true;
	pp_explain_unreadable(path, err);
	return false;
}

static bool read_sessions(struct pp_selection *selection, struct chooser *chooser,
			  const struct op_notifier *notifier, struct op_error *err)
{
	const struct pp_spec *spec = chooser->spec;
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };

	for (size_t i = 0; i < OP_MAX(spec->sessions.count, 1); i++) {
		const char *name = spec->sessions.count ? spec->sessions.items[i] : DB_CURRENT;

		if (!op_strings_contain(&spec->excluded_sessions, name) &&
		    !op_strings_contain(&names, name))
			vec_push(&names, xstrdup(name));
	}
	if (!names.count)
		return op_fail(err,
			       "session-exclude: leaves no session; name another with session:");
	vec_each(name, &names) {
		if (!read_session(selection, chooser, *name, notifier, err))
			return false;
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
		verdicts->of_image[i] = pp_spec_judge_image(chooser->spec, chooser->root,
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
					    .root = xstrdup(spec->archive ?: options->root) };

	struct chooser chooser = { spec, selection->root, options->exclude_dependent,
				   options->wants_calls };

	vec_push(&selection->session_dirs,
		 choose_session_dir(spec, options->session_dir, notifier));
	if (!read_sessions(selection, &chooser, notifier, err))
		return false;
	pp_explain_runs(&selection->data, notifier);
	if (!drop_unselected(&selection->data, &chooser)) {
		pp_explain_nothing(&selection->data, spec, chooser.had_counts, err);
		return false;
	}
	return pp_columns_build(&selection->columns, &selection->data, options->merge, err);
}

void pp_selection_free(struct pp_selection *selection)
{
	db_data_free(&selection->data);
	pp_columns_free(&selection->columns);
	free(selection->root);
	selection->root = NULL;
	op_strings_free(&selection->session_dirs);
}
