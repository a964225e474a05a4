/* The part of reading a session that is about time. */
#ifndef DB_TIMELINE_QUERY_H
#define DB_TIMELINE_QUERY_H

#include "libdb/session/manifest.h"

/* Zeroed: every slice, summed. */
struct db_time_query {
	const struct op_time_range *range;
	uint64_t only_serial; /* of one finished slice */
	size_t most_times; /* that contexts are told apart by; if there are more slices, neighbours
			      are summed */
};

static inline bool db_query_narrows(const struct db_time_query *query)
{
	return query->range || query->only_serial;
}

struct db_timeline_reader {
	int session_fd;
	const struct db_manifest *manifest;
	struct db_time_query query;
	bool wants_stacks;
	op_strings *damage;
};

/*
 * `into` has the session's other counts, of which those outside the range are dropped. `open` is
 * the slice in the journal, or empty data; it is used up.
 */
void db_timeline_read(const struct db_timeline_reader *reader, struct db_data *open,
		      struct db_data *into);

#endif
