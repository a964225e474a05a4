/* Drops a timeline's oldest slices, to keep within its age and size. */
#ifndef DB_TIMELINE_RETENTION_H
#define DB_TIMELINE_RETENTION_H

#include "libdb/timeline/slices.h"
#include "libop/settings/timeline.h"

struct db_kept_slice {
	struct db_slice slice;
	uint64_t bytes;
	int64_t ended_ms; /* by CLOCK_BOOTTIME, so that a step of the clock ages nothing */
};

struct db_retention {
	struct op_timeline limits;
	VEC(struct db_kept_slice) kept; /* oldest first; empty if there are no limits */
	uint64_t bytes;
};

/* Takes stock of the slices that are there, and removes any that was never published. */
void db_retention_open(struct db_retention *retention, const struct op_timeline *limits,
		       int session_fd, uint64_t journal_serial);
void db_retention_free(struct db_retention *retention);

/* Of a slice that has just ended. */
void db_retention_add(struct db_retention *retention, int session_fd, const struct db_slice *slice);

/* `other_bytes` count against the size too. The newest slice stays. Returns the oldest's serial. */
uint64_t db_retention_trim(struct db_retention *retention, int session_fd, uint64_t other_bytes);

#endif
