/* Words for why a report has less than the user expects, or nothing. */
#ifndef PP_EXPLAIN_H
#define PP_EXPLAIN_H

#include "libpp/select/spec.h"

/* Gives the error of reading the session at `path` its cure. */
void pp_explain_unreadable(const char *path, struct op_error *err);

/* What the runs lost or left unfinished, each kind once. */
void pp_explain_runs(const struct db_data *data, const struct op_notifier *notifier);

/* Also notes in each event how much of the time it missed. */
void pp_explain_sharing(struct db_data *data, const struct pp_spec *spec,
			const struct op_notifier *notifier);

void pp_explain_nothing(const struct db_data *data, const struct pp_spec *spec, bool had_counts,
			struct op_error *err);

/* The figures of all runs together. It owns nothing. */
struct db_run pp_runs_sum(const struct db_data *data);

#define PP_NO_TIMELINE "the session has no timeline; record with --timeline=SECONDS"

/* For a time: or slice: that selects nothing of the session at `path`. */
void pp_explain_no_time(const char *path, struct op_error *err);

#endif
