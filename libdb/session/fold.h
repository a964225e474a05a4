/* The writer's inner step: from a manifest and its journal to the next manifest. */
#ifndef DB_FOLD_H
#define DB_FOLD_H

#include "libdb/session/manifest.h"

struct db_open_session {
	char *path;
	int fd;
	bool durable;
	struct db_manifest manifest; /* serial 0: there is none on the disk yet */
	int journal_fd;
	size_t last_fold_bytes;
};

/* On success the session has a new manifest and an empty journal; on failure it is unchanged. */
bool db_fold(struct db_open_session *session, struct op_error *err);

#endif
