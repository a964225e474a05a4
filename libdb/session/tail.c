#include "libdb/session/tail.h"

#include <fcntl.h>

#include "libdb/format/codec.h"
#include "libdb/session/manifest.h"

#define CHUNK_BYTES 65536

static void read_flushes(struct db_tail *tail, struct db_data *into)
{
	op_bytes *unread = &tail->unread;

	for (ssize_t got = 1; got > 0; unread->count += (size_t)OP_MAX(got, 0)) {
		vec_reserve(unread, CHUNK_BYTES);
		got = read(tail->journal_fd, unread->items + unread->count, CHUNK_BYTES);
	}

	struct db_cursor in = { unread->items, unread->count };

	for (enum db_block_status status = DB_BLOCK_OK;
	     status == DB_BLOCK_OK || status == DB_BLOCK_DAMAGED;)
		status = db_data_unpack(&in, into);
	memmove(unread->items, in.next, in.left);
	unread->count = in.left;
}

static bool open_journal(struct db_tail *tail, struct op_error *err)
{
	OP_AUTO_CLOSE int session_fd = open(tail->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	OP_CLEANUP(db_manifest_free) struct db_manifest manifest = { 0 };
	struct stat status;

	if (session_fd < 0)
		return op_fail_errno(err, "%s", tail->path);
	if (!db_manifest_read(session_fd, tail->path, &manifest, err))
		return false;

	OP_AUTO_FREE char *name = db_journal_path(manifest.serial);

	op_close_at(&tail->journal_fd);
	tail->journal_fd = op_open_regular(session_fd, name, &status);
	tail->serial = manifest.serial;
	tail->unread.count = 0;
	return true;
}

bool db_tail_open(struct db_tail *tail, const char *session_path, struct op_error *err)
{
	OP_CLEANUP(db_data_free) struct db_data past = { 0 };

	*tail = (struct db_tail){ xstrdup(session_path), -1 };
	if (!open_journal(tail, err))
		return false;
	read_flushes(tail, &past);
	return true;
}

void db_tail_close(struct db_tail *tail)
{
	if (tail->path)
		op_close_at(&tail->journal_fd);
	vec_free(&tail->unread);
	free(tail->path);
}

/* After a fold, and after the session has been saved, reset or rotated. */
static bool has_moved_on(const struct db_tail *tail)
{
	OP_AUTO_FREE char *name = db_journal_path(tail->serial);
	OP_AUTO_FREE char *path = concat(tail->path, "/", name, NULL);
	struct stat named, held;

	return stat(path, &named) || fstat(tail->journal_fd, &held) || named.st_ino != held.st_ino;
}

void db_tail_read(struct db_tail *tail, struct db_data *into)
{
	bool moves = has_moved_on(tail);
	struct op_error ignored;

	read_flushes(tail, into);
	if (moves && open_journal(tail, &ignored))
		read_flushes(tail, into);
}
