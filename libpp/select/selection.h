/* The first stage of every report: the counts that a specification picks, in columns. */
#ifndef PP_SELECTION_H
#define PP_SELECTION_H

#include "libpp/select/columns.h"
#include "libpp/select/spec.h"

#define PP_ARCHIVE_SESSION_DIR "/var/lib/oprofile"

struct pp_select_options {
	const char *session_dir;       /* NULL: the default */
	const char *root;	       /* in front of the paths of binaries; "" for none */
	const op_strings *search_dirs; /* where else binaries are; may be NULL */
	unsigned int merge;
	bool exclude_dependent;
	bool wants_calls;      /* else stacks and arcs are left out */
	bool every_event;      /* one without a sample gets a column too */
	bool any_axes;	       /* columns may differ in several ways at once */
	enum pp_axis row_axis; /* what the columns must differ by; PP_AXIS_EVENT: anything */
	size_t most_times;     /* slices of a timeline to keep apart; 0: they are summed */
	const struct db_data *instead;	 /* of what the sessions hold, or NULL */
	const op_strings *only_sessions; /* in place of those of the specification, or NULL */
};

struct pp_selection {
	struct db_data data; /* holds the selected counts only */
	struct pp_columns columns;
	unsigned int merge;
	bool exclude_dependent;
	bool is_interval; /* of a timeline */
	op_strings archives;
	VEC(const char *) archive_of_image; /* the first that has it, or NULL */
	op_strings roots; /* where the binaries are: the archives, or the one root */
	op_strings session_paths;
	op_strings session_dirs; /* whose stores may hold copies of the binaries */
};

/* Tells the notifier what the sessions lost. That nothing is selected is an error. */
bool pp_select(struct pp_selection *selection, const struct pp_spec *spec,
	       const struct pp_select_options *options, const struct op_notifier *notifier,
	       struct op_error *err);
void pp_selection_free(struct pp_selection *selection);

/* Of the first session that the specification names, for the caller to free. */
char *pp_session_path(const struct pp_spec *spec, const struct pp_select_options *options,
		      const struct op_notifier *notifier);

/* Whether both exist, and are one file or directory. */
bool pp_is_same_file(const char *a, const char *b);

static inline uint32_t pp_application_of(const struct pp_selection *selection, uint32_t image,
					 uint32_t context)
{
	if (selection->merge & PP_MERGE_LIBRARY)
		return image;
	return selection->data.contexts.items[context].application;
}

#endif
