#include "libdb/session/writer.h"

#include <errno.h>
#include <fcntl.h>

#include "libdb/classic/session.h"
#include "libdb/format/codec.h"
#include "libdb/session/fold.h"
#include "libdb/session/store.h"
#include "libdb/session/tree.h"
#include "libdb/timeline/retention.h"

/* Below this a journal is read in no time, and a fold would only wear the disk. */
#define MIN_FOLD_BYTES ((size_t)256 * 1024)

/* For the manifest and the directories. */
#define SPARE_BYTES 65536
#define PARTIAL ".partial"

struct db_writer {
	struct db_open_session session;
	size_t journal_size;
	const struct db_dir *dir;
	struct db_writer_options options;
	struct db_retention retention;
	size_t largest_journal;
};

static bool open_session(struct db_open_session *session, const struct db_dir *dir,
			 const char *name, struct db_access access, struct op_error *err)
{
	struct stat status;

	session->fd = db_tree_open_dir(dir->samples_fd, name, access.is_private ? 0700 : 0777);
	if (session->fd < 0 || !db_access_apply(access, session->fd, 0750))
		return op_fail_errno(err, "cannot open %s", session->path);
	/* Its owner could read all that is put there. */
	if (access.is_private && (fstat(session->fd, &status) || status.st_uid != geteuid()))
		return op_fail(err,
			       "%s is another user's, and a profile of the whole machine is "
			       "private; move it away, or choose another --session-dir",
			       session->path);
	if (!db_manifest_read(session->fd, session->path, &session->manifest, err)) {
		if (err->errnum != ENOENT)
			return false;
		if (db_is_classic_session(session->fd))
			return op_fail(
				err,
				"%s is one of OProfile's sessions, so nothing can be added to it; "
				"convert it with opimport, or use opcontrol --save or --reset",
				session->path);
	}
	return true;
}

static void take_stock(struct db_writer *writer)
{
	db_retention_free(&writer->retention);
	db_retention_open(&writer->retention, &writer->options.timeline, writer->session.fd,
			  writer->session.manifest.serial);
}

/* A journal of our own: the last writer may have left a torn tail in its one. */
static bool start_journal(struct db_writer *writer, struct op_error *err)
{
	if (db_fold(&writer->session, err))
		return true;
	if (err->errnum != ENOSPC && err->errnum != EDQUOT)
		return false;
	/* Slices that have expired since then may be what fills the disk. */
	take_stock(writer);
	db_retention_trim(&writer->retention, writer->session.fd, SPARE_BYTES);
	return db_fold(&writer->session, err);
}

struct db_writer *db_writer_open(const struct db_dir *dir, const char *name,
				 struct db_writer_options options, struct op_error *err)
{
	struct db_writer *writer = XCNEW(struct db_writer);

	writer->session.path = db_session_path(dir->path, name);
	writer->session.journal_fd = -1;
	writer->session.durable = options.durable;
	writer->session.is_whole = options.is_whole;
	writer->dir = dir;
	writer->options = options;
	if (!open_session(&writer->session, dir, name, options.access, err) ||
	    !start_journal(writer, err)) {
		db_writer_close(writer);
		return NULL;
	}
	take_stock(writer);
	return writer;
}

void db_writer_close(struct db_writer *writer)
{
	if (!writer)
		return;
	op_close_at(&writer->session.journal_fd);
	op_close_at(&writer->session.fd);
	db_manifest_free(&writer->session.manifest);
	db_retention_free(&writer->retention);
	free(writer->session.path);
	free(writer);
}

bool db_writer_append(struct db_writer *writer, struct db_data *flush, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };
	int fd = writer->session.journal_fd;
	off_t end = (off_t)writer->journal_size;
	struct stat status;

	if (fstat(fd, &status) || !status.st_nlink) {
		errno = ESTALE;
		return op_fail_errno(err, "%s was deleted", writer->session.path);
	}
	if (!db_data_pack(flush, &block, err))
		return false;
	/* An append that failed has left a torn tail. */
	if ((status.st_size != end && ftruncate(fd, end)) || lseek(fd, end, SEEK_SET) < 0 ||
	    !op_write_all(fd, block.items, block.count))
		return op_fail_errno(err, "cannot write to %s", writer->session.path);
	writer->journal_size += block.count;
	return true;
}

bool db_writer_wants_fold(const struct db_writer *writer)
{
	/* In proportion to what a fold rewrites, so that folding costs a fixed share. */
	return !writer->options.timeline.slice_seconds &&
	       writer->journal_size > OP_MAX(MIN_FOLD_BYTES, writer->session.last_fold_bytes / 2);
}

bool db_writer_fold(struct db_writer *writer, struct op_error *err)
{
	if (!writer->journal_size)
		return true;
	if (!db_fold(&writer->session, err))
		return false;
	if (writer->session.finished.serial)
		db_retention_add(&writer->retention, writer->session.fd, &writer->session.finished);
	writer->largest_journal = OP_MAX(writer->largest_journal, writer->journal_size);
	writer->journal_size = 0;
	return true;
}

uint64_t db_writer_store_limit(const struct db_writer_options *options)
{
	return OP_MIN(options->timeline.max_bytes / 2 ?: DB_STORE_MAX_BYTES, DB_STORE_MAX_BYTES);
}

static bool has_unused_images(const struct db_open_session *session)
{
	vec_each(use, &session->manifest.uses) {
		if (use->serial < session->oldest_slice)
			return true;
	}
	return false;
}

/* Room is left for the next journal and the slice that it becomes. */
bool db_writer_trim(struct db_writer *writer)
{
	struct db_open_session *session = &writer->session;
	uint64_t stored = writer->options.timeline.max_bytes ? db_store_bytes(writer->dir) : 0;
	struct op_error ignored;

	session->oldest_slice =
		db_retention_trim(&writer->retention, session->fd,
				  OP_MIN(stored, db_writer_store_limit(&writer->options)) +
					  2 * writer->largest_journal + SPARE_BYTES);
	return !writer->journal_size && has_unused_images(session) && db_fold(session, &ignored) &&
	       db_store_prune(writer->dir);
}

bool db_session_write(const char *session_dir, const char *name, struct db_data *data,
		      struct op_error *err)
{
	OP_CLEANUP(db_dir_close_at) struct db_dir *dir = db_dir_open(session_dir, err);

	if (!dir || !db_dir_claim(dir, err) || !db_dir_discard(dir, PARTIAL, err))
		return false;

	struct db_writer *writer =
		db_writer_open(dir, PARTIAL, (struct db_writer_options){ .is_whole = true }, err);
	bool written = writer && db_writer_append(writer, data, err) && db_writer_fold(writer, err);

	db_writer_close(writer);
	return written && db_dir_discard(dir, name, err) &&
	       db_dir_rename(dir, PARTIAL, name, err) && db_dir_purge(dir, err);
}
