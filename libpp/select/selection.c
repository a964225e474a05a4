#include "libpp/select/selection.h"

#include "libdb/session/directory.h"
#include "libdb/session/reader.h"
#include "libop/base/file.h"
#include "libop/settings/paths.h"
#include "libpp/select/explain.h"

#define ARCHIVE_SESSION_DIR "/var/lib/oprofile"

struct chooser {
	const struct pp_spec *spec;
	const char *root;
	bool exclude_dependent;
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
	if (db_session_read(path, &(struct db_filter){ wants_file, chooser }, &selection->data,
			    notifier, err))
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

/* Returns whether any are left. */
static bool drop_unselected(struct db_data *data, struct chooser *chooser)
{
	OP_AUTO_FREE struct pp_image_verdict *verdicts =
		XCNEWVEC(struct pp_image_verdict, data->images.count);
	OP_AUTO_FREE bool *events = XCNEWVEC(bool, data->events.count);
	bool any = false;

	for (size_t i = 0; i < data->images.count; i++)
		verdicts[i] = pp_spec_judge_image(chooser->spec, chooser->root,
						  &data->images.items[i].key);
	for (size_t i = 0; i < data->events.count; i++)
		events[i] = pp_spec_selects_event(chooser->spec, &data->events.items[i]);
	for (uint32_t id = 0; id < data->images.count; id++) {
		struct db_image *image = &data->images.items[id];
		size_t kept = 0;

		chooser->had_counts |= image->counts.count > 0;
		vec_each(count, &image->counts) {
			const struct db_context *context = &data->contexts.items[count->context];

			if (events[context->event] &&
			    pp_spec_selects_context(chooser->spec, context) &&
			    pp_verdicts_select(verdicts[context->application], verdicts[id]) &&
			    (!chooser->exclude_dependent || context->application == id))
				image->counts.items[kept++] = *count;
		}
		image->counts.count = kept;
		db_image_normalize(image);
		any |= kept > 0;
	}
	return any;
}

bool pp_select(struct pp_selection *selection, const struct pp_spec *spec,
	       const struct pp_select_options *options, const struct op_notifier *notifier,
	       struct op_error *err)
{
	*selection = (struct pp_selection){ .merge = options->merge,
					    .root = xstrdup(spec->archive ?: options->root) };

	struct chooser chooser = { spec, selection->root, options->exclude_dependent, false };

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
