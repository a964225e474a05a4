/*
 * Adds to a session. Whenever the process dies or the disk fills, the session holds every flush
 * that was appended, once. Nothing is kept in memory but the manifest.
 */
#ifndef DB_WRITER_H
#define DB_WRITER_H

#include "libdb/data.h"
#include "libdb/session/directory.h"
#include "libop/settings/timeline.h"

struct db_writer_options {
	struct db_access access;
	struct op_timeline timeline;
	bool is_whole; /* it gets finished data, whose slices are told apart by their contexts */
	bool durable;  /* a fold is on the disk before it is published, against power cuts */
};

struct db_writer;

/* Opens the session `name` in a claimed directory, or makes it. */
struct db_writer *db_writer_open(const struct db_dir *dir, const char *name,
				 struct db_writer_options options, struct op_error *err);

/* Does not fold. */
void db_writer_close(struct db_writer *writer);

/* After a failure nothing of `flush` is stored. ESTALE means that the session was deleted. */
bool db_writer_append(struct db_writer *writer, struct db_data *flush, struct op_error *err);

/* Whether the journal has grown enough to be worth folding. */
bool db_writer_wants_fold(const struct db_writer *writer);

/* Moves the journal's counts into the per-image files, or ends its slice. A failure changes
 * nothing. */
bool db_writer_fold(struct db_writer *writer, struct op_error *err);

/* Drops the slices beyond the limits, and the copies that only they needed. Returns whether a copy
 * went. */
bool db_writer_trim(struct db_writer *writer);

/* What the copies of binaries may take. */
uint64_t db_writer_store_limit(const struct db_writer_options *options);

/* A whole session at once. It takes the place of any of that name, once it is complete. */
bool db_session_write(const char *session_dir, const char *name, struct db_data *data,
		      struct op_error *err);

#endif
