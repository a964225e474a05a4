#include "libdb/session/store.h"

#include <errno.h>
#include <fcntl.h>

#include "libdb/session/reader.h"
#include "libdb/session/tree.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"

#define STORE ".binaries"
#define DEBUG_SUFFIX ".debug"
#define PARTIAL "partial"

static char *name_of(const struct op_image_id *id, enum db_copy_kind kind)
{
	return concat(op_image_id_text(id).hex, kind == DB_COPY_DEBUG ? DEBUG_SUFFIX : "", NULL);
}

char *db_store_path(const char *session_dir, const struct op_image_id *id, enum db_copy_kind kind)
{
	OP_AUTO_FREE char *name = name_of(id, kind);

	return concat(session_dir, "/samples/" STORE "/", name, NULL);
}

static bool copy_whole(int store_fd, int source_fd, const struct stat *before,
		       struct db_access access, struct op_error *err)
{
	OP_AUTO_CLOSE int fd = db_tree_create(
		store_fd, PARTIAL, access.is_private || !(before->st_mode & S_IROTH) ? 0400 : 0444);
	struct stat after;

	if (fd < 0 || !db_access_apply(access, fd, 0440) ||
	    !op_copy_contents(fd, source_fd, before->st_size) || fstat(source_fd, &after))
		return op_fail_errno(err, "copying failed");
	if (after.st_size != before->st_size ||
	    op_timespec_ns(after.st_mtim) != op_timespec_ns(before->st_mtim))
		return op_fail(err, "it changed while it was being copied");
	return true;
}

uint64_t db_store_bytes(const struct db_dir *dir)
{
	OP_AUTO_CLOSE int store_fd = db_tree_open_dir(dir->samples_fd, STORE, 0);
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	struct stat status;
	uint64_t total = 0;

	db_tree_list(store_fd, &names);
	vec_each(name, &names)
		total += fstatat(store_fd, *name, &status, AT_SYMLINK_NOFOLLOW)
				 ? 0
				 : op_disk_bytes(&status);
	return total;
}

bool db_store_add(const struct db_dir *dir, const struct op_image_id *id, enum db_copy_kind kind,
		  int source_fd, struct db_access access, uint64_t limit, struct op_error *err)
{
	OP_AUTO_CLOSE int store_fd = db_tree_open_dir(dir->samples_fd, STORE, 0777);
	OP_AUTO_FREE char *name = name_of(id, kind);
	struct stat source, stored;

	if (store_fd < 0 || fstat(source_fd, &source))
		return op_fail_errno(err, "%s/samples/" STORE, dir->path);
	/* Stripping keeps the build ID: the larger copy is the one with more to tell. */
	if (!fstatat(store_fd, name, &stored, AT_SYMLINK_NOFOLLOW) &&
	    stored.st_size >= source.st_size)
		return true;
	if (source.st_size > DB_STORE_MAX_IMAGE_BYTES)
		return op_fail(err, "it is larger than the limit of 1 GiB");
	if (db_store_bytes(dir) + (uint64_t)source.st_size > limit)
		return op_fail(err, "the copies would pass their limit of %s",
			       limit < DB_STORE_MAX_BYTES ? "half of --max-size"
							  : "4 GiB; delete old sessions");

	bool added = copy_whole(store_fd, source_fd, &source, access, err) &&
		     (!renameat(store_fd, PARTIAL, store_fd, name) ||
		      op_fail_errno(err, "%s/samples/" STORE "/%s", dir->path, name));

	if (!added)
		unlinkat(store_fd, PARTIAL, 0);
	return added;
}

static bool wants_no_counts(void *context, const struct db_image_key *application,
			    const struct db_image_key *image)
{
	(void)context, (void)application, (void)image;
	return false;
}

static void note_doubt(void *in_doubt, const char *text)
{
	(void)text;
	*(bool *)in_doubt = true;
}

static bool list_needed(const struct db_dir *dir, op_strings *needed)
{
	OP_CLEANUP(op_strings_free) op_strings sessions = { 0 };
	bool in_doubt = !db_tree_list(dir->samples_fd, &sessions);
	const struct db_filter filter = { .wants = wants_no_counts, .skips_slices = true };
	const struct op_notifier notifier = { note_doubt, &in_doubt };

	vec_each(session, &sessions) {
		if (**session == '.')
			continue;

		OP_AUTO_FREE char *path = db_session_path(dir->path, *session);
		OP_CLEANUP(db_data_free) struct db_data data = { 0 };
		struct op_error err;

		if (!db_session_read(path, &filter, &data, &notifier, &err))
			in_doubt |= err.errnum != ENOENT && err.errnum != ENOTDIR;
		vec_each(image, &data.images)
			vec_push(needed, xstrdup(op_image_id_text(&image->key.id).hex));
	}
	return !in_doubt;
}

bool db_store_prune(const struct db_dir *dir)
{
	OP_AUTO_CLOSE int store_fd = db_tree_open_dir(dir->samples_fd, STORE, 0);
	OP_CLEANUP(op_strings_free) op_strings stored = { 0 };
	OP_CLEANUP(op_strings_free) op_strings needed = { 0 };

	if (store_fd < 0 || !db_tree_list(store_fd, &stored) || !list_needed(dir, &needed))
		return false;

	bool any = false;
	vec_each(name, &stored) {
		OP_AUTO_FREE char *id = xstrndup(*name, strcspn(*name, "."));

		if (!op_strings_contain(&needed, id))
			any |= !unlinkat(store_fd, *name, 0);
	}
	return any;
}
