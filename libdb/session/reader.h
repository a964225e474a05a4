/* Reads a session as it stood at one instant, even while it is being recorded. */
#ifndef DB_READER_H
#define DB_READER_H

#include "libdb/data.h"
#include "libdb/timeline/query.h"
#include "libdb/timeline/slices.h"

/* Only saves work: counts that are not wanted may still be delivered. */
struct db_filter {
	bool (*wants)(void *context, const struct db_image_key *application,
		      const struct db_image_key *image);
	void *context;
	bool wants_stacks;
	struct db_time_query time; /* this is obeyed in full */
	bool skips_slices;	   /* but for the IDs of their images */
};

/*
 * Adds the session in directory `path` to `into`. A NULL filter wants everything. A damaged part is
 * left out and named to the notifier. If there is no session, the error is ENOENT.
 */
bool db_session_read(const char *path, const struct db_filter *filter, struct db_data *into,
		     const struct op_notifier *notifier, struct op_error *err);

/* The finished slices. */
bool db_session_list_slices(const char *path, db_slices *slices, struct op_error *err);

#endif
