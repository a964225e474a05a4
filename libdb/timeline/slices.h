/* The files of a timeline: one for each finished slice, with its time in its name. */
#ifndef DB_TIMELINE_SLICES_H
#define DB_TIMELINE_SLICES_H

#include "libdb/data.h"

struct db_slice {
	struct op_span span;
	uint64_t samples;
	uint64_t serial; /* rises, whatever the clock does */
};

typedef VEC(struct db_slice) db_slices;

/* Inside the session, for the caller to free. */
char *db_slice_path(const struct db_slice *slice);

/* By serial: those below `serial_limit` that the range takes. A NULL range takes all. */
void db_slices_list(int session_fd, uint64_t serial_limit, const struct op_span *range,
		    db_slices *slices);

/* With its directory, if that is then empty. */
void db_slice_remove(int session_fd, const struct db_slice *slice);

/* The run of a journal or a file that holds a slice, or NULL. */
static inline struct db_run *db_slice_run(const struct db_data *data)
{
	return data->runs.count && data->runs.items[0].covered.until_ms ? data->runs.items : NULL;
}

#endif
