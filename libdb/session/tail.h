/* Follows a session that is being recorded, flush by flush. */
#ifndef DB_SESSION_TAIL_H
#define DB_SESSION_TAIL_H

#include "libdb/data.h"
#include "libop/base/file.h"

struct db_tail {
	char *path;
	int journal_fd; /* held, so that a fold cannot take its last flushes away */
	uint64_t serial;
	op_bytes unread;
};

/* From now on. */
bool db_tail_open(struct db_tail *tail, const char *session_path, struct op_error *err);
void db_tail_close(struct db_tail *tail);

/* Adds the flushes since the last call. Call it more often than the session is folded. */
void db_tail_read(struct db_tail *tail, struct db_data *into);

#endif
