#include "libdb/timeline/retention.h"

#include <fcntl.h>

#include "libop/base/file.h"

/* A slice's part of its directory, which takes a block or more. */
#define ENTRY_BYTES 64
#define DIRECTORY_BYTES 4096

static int64_t boot_ms(void)
{
	return (int64_t)(op_clock_ns(CLOCK_BOOTTIME) / OP_NS_PER_MS);
}

static void keep(struct db_retention *retention, int session_fd, const struct db_slice *slice,
		 int64_t age_ms)
{
	OP_AUTO_FREE char *path = db_slice_path(slice);
	struct stat status;

	if ((!retention->limits.keep_seconds && !retention->limits.max_bytes) ||
	    fstatat(session_fd, path, &status, AT_SYMLINK_NOFOLLOW))
		return;

	uint64_t length_ms = (uint64_t)OP_MAX(slice->span.until_ms - slice->span.from_ms, 0);
	uint64_t bytes = op_disk_bytes(&status) + ENTRY_BYTES +
			 DIRECTORY_BYTES * length_ms / (OP_MAX_SLICE_SECONDS * UINT64_C(1000));

	vec_push(&retention->kept, (struct db_kept_slice){ *slice, bytes, boot_ms() - age_ms });
	retention->bytes += bytes;
}

void db_retention_open(struct db_retention *retention, const struct op_timeline *limits,
		       int session_fd, uint64_t journal_serial)
{
	db_slices slices = { 0 };
	int64_t now_ms = op_unix_ms();

	*retention = (struct db_retention){ *limits };
	db_slices_list(session_fd, UINT64_MAX, NULL, &slices);
	vec_each(slice, &slices) {
		if (slice->serial >= journal_serial)
			db_slice_remove(session_fd, slice);
		else
			keep(retention, session_fd, slice,
			     OP_MAX(now_ms - slice->span.until_ms, 0));
	}
	vec_free(&slices);
}

void db_retention_free(struct db_retention *retention)
{
	vec_free(&retention->kept);
}

void db_retention_add(struct db_retention *retention, int session_fd, const struct db_slice *slice)
{
	keep(retention, session_fd, slice, 0);
}

static bool must_go(const struct db_retention *retention, const struct db_kept_slice *oldest,
		    uint64_t other_bytes)
{
	const struct op_timeline *limits = &retention->limits;

	return (limits->max_bytes && retention->bytes + other_bytes > limits->max_bytes) ||
	       (limits->keep_seconds &&
		boot_ms() - oldest->ended_ms > (int64_t)limits->keep_seconds * 1000);
}

uint64_t db_retention_trim(struct db_retention *retention, int session_fd, uint64_t other_bytes)
{
	struct db_kept_slice *kept = retention->kept.items;
	size_t gone = 0;

	if (!retention->kept.count)
		return 0;
	for (; gone + 1 < retention->kept.count && must_go(retention, &kept[gone], other_bytes);
	     gone++) {
		db_slice_remove(session_fd, &kept[gone].slice);
		retention->bytes -= kept[gone].bytes;
	}
	retention->kept.count -= gone;
	memmove(kept, kept + gone, retention->kept.count * sizeof(*kept));
	return kept->slice.serial;
}
