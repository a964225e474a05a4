/* The writer's inner step: from a manifest and its journal to the next manifest. */
#ifndef DB_FOLD_H
#define DB_FOLD_H

#include "libdb/session/manifest.h"
#include "libdb/timeline/slices.h"

struct db_open_session {
	char *path;
	int fd;
	bool durable;
	bool is_whole;		     /* no journal is a slice */
	struct db_manifest manifest; /* serial 0: there is none on the disk yet */
	int journal_fd;
	size_t last_fold_bytes;
	uint64_t oldest_slice;	  /* images that only earlier ones used are forgotten */
	struct db_slice finished; /* by the last fold; serial 0: none */
};

/*
 * A journal that holds a slice becomes a file of the timeline, and any other is added to the
 * per-image files. On success the session has a new manifest and an empty journal; on failure it is
 * unchanged.
 */
bool db_fold(struct db_open_session *session, struct op_error *err);

#endif
