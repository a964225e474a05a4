#include "libdb/timeline/slices.h"

#include <fcntl.h>
#include <inttypes.h>

#include "libdb/session/tree.h"

#define DIRECTORY "timeline"
#define HOUR_MS INT64_C(3600000)

char *db_slice_path(const struct db_slice *slice)
{
	return op_format(DIRECTORY "/%" PRId64 "/%" PRId64 "-%" PRId64 "-%" PRIu64 ".%" PRIu64,
			 slice->span.from_ms / HOUR_MS, slice->span.from_ms, slice->span.until_ms,
			 slice->samples, slice->serial);
}

static bool take_number(char **text, const char *end, uint64_t *number)
{
	const char *word = strsep(text, end);

	return word && op_parse_u64(word, 10, number) && *number <= INT64_MAX / 4;
}

static bool parse_name(char *name, struct db_slice *slice)
{
	uint64_t from, until;

	if (!take_number(&name, "-", &from) || !take_number(&name, "-", &until) ||
	    !take_number(&name, ".", &slice->samples) || !take_number(&name, "", &slice->serial))
		return false;
	slice->span = (struct op_span){ (int64_t)from, (int64_t)until };
	return true;
}

static void list_hour(int timeline_fd, const char *hour, uint64_t serial_limit,
		      const struct op_span *range, db_slices *slices)
{
	OP_AUTO_CLOSE int fd = db_tree_open_dir(timeline_fd, hour, 0);
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	struct db_slice slice;

	db_tree_list(fd, &names);
	vec_each(name, &names) {
		if (parse_name(*name, &slice) && slice.serial < serial_limit &&
		    (!range || op_span_takes(*range, slice.span)))
			vec_push(slices, slice);
	}
}

static int compare_slices(const void *a, const void *b)
{
	return OP_COMPARE(((const struct db_slice *)a)->serial,
			  ((const struct db_slice *)b)->serial);
}

void db_slices_list(int session_fd, uint64_t serial_limit, const struct op_span *range,
		    db_slices *slices)
{
	OP_AUTO_CLOSE int fd = db_tree_open_dir(session_fd, DIRECTORY, 0);
	OP_CLEANUP(op_strings_free) op_strings hours = { 0 };
	uint64_t hour;

	db_tree_list(fd, &hours);
	vec_each(name, &hours) {
		if (op_parse_u64(*name, 10, &hour) &&
		    (!range || ((int64_t)hour >= range->from_ms / HOUR_MS - 1 &&
				(int64_t)hour <= range->until_ms / HOUR_MS)))
			list_hour(fd, *name, serial_limit, range, slices);
	}
	vec_sort(slices, compare_slices);
}

void db_slice_remove(int session_fd, const struct db_slice *slice)
{
	OP_AUTO_CLOSE int fd = db_tree_open_dir(session_fd, DIRECTORY, 0);
	OP_AUTO_FREE char *path = db_slice_path(slice);
	OP_AUTO_FREE char *hour = op_format("%" PRId64, slice->span.from_ms / HOUR_MS);

	db_tree_unlink(session_fd, path);
	unlinkat(fd, hour, AT_REMOVEDIR);
}
