#include "libdb/session/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>

#include "libdb/session/tree.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"

#define DISCARDED ".discarded."

static bool open_parts(struct db_dir *dir)
{
	if (!op_make_dirs(dir->path, 0777))
		return false;
	dir->fd = open(dir->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir->fd < 0)
		return false;
	dir->samples_fd = db_tree_open_dir(dir->fd, "samples", 0777);
	return dir->samples_fd >= 0 && !faccessat(dir->samples_fd, ".", W_OK, AT_EACCESS);
}

struct db_dir *db_dir_open(const char *path, struct op_error *err)
{
	struct db_dir *dir = XNEW(struct db_dir);

	*dir = (struct db_dir){ .path = xstrdup(path), .fd = -1, .samples_fd = -1 };
	if (open_parts(dir))
		return dir;
	op_error_set(err, "cannot write to %s/samples: %s; choose another place with --session-dir",
		     path, strerror(errno));
	db_dir_close(dir);
	return NULL;
}

void db_dir_close(struct db_dir *dir)
{
	if (!dir)
		return;
	op_close_at(&dir->samples_fd);
	op_close_at(&dir->fd);
	free(dir->path);
	free(dir);
}

bool db_dir_claim(struct db_dir *dir, struct op_error *err)
{
	if (!flock(dir->samples_fd, LOCK_EX | LOCK_NB))
		return true;
	if (errno != EWOULDBLOCK)
		return op_fail_errno(err, "cannot lock %s/samples", dir->path);
	return op_fail(err,
		       "%s: another operf or oprofiled is recording there; stop it, or choose "
		       "another place with --session-dir",
		       dir->path);
}

void db_dir_release(struct db_dir *dir)
{
	flock(dir->samples_fd, LOCK_UN);
}

bool db_dir_put_text(const struct db_dir *dir, const char *name, const char *text,
		     struct op_error *err)
{
	OP_AUTO_CLOSE int fd = db_tree_create(dir->fd, name, 0644);

	return (fd >= 0 && op_write_all(fd, text, strlen(text))) ||
	       op_fail_errno(err, "cannot write %s/%s", dir->path, name);
}

bool db_dir_has_session(const struct db_dir *dir, const char *name)
{
	return !faccessat(dir->samples_fd, name, F_OK, AT_SYMLINK_NOFOLLOW);
}

bool db_dir_rename(struct db_dir *dir, const char *from, const char *to, struct op_error *err)
{
	if (renameat(dir->samples_fd, from, dir->samples_fd, to) && errno != ENOENT)
		return op_fail_errno(err, "cannot rename %s/samples/%s to %s", dir->path, from, to);
	return true;
}

bool db_dir_save(struct db_dir *dir, const char *name, struct op_error *err)
{
	if (!*name || *name == '.' || strchr(name, '/'))
		return op_fail(err,
			       "session name \"%s\": give a plain name, with no directory part "
			       "and no leading dot",
			       name);
	if (db_dir_has_session(dir, name))
		return op_fail(err, "session %s/samples/%s already exists; choose another name",
			       dir->path, name);
	return db_dir_rename(dir, DB_CURRENT, name, err);
}

bool db_dir_rotate(struct db_dir *dir, struct op_error *err)
{
	return !db_dir_has_session(dir, DB_CURRENT) ||
	       (db_dir_discard(dir, DB_PREVIOUS, err) &&
		db_dir_rename(dir, DB_CURRENT, DB_PREVIOUS, err));
}

/* Under a name of its own: an earlier one, such as root's, may be impossible to delete. */
bool db_dir_discard(struct db_dir *dir, const char *name, struct op_error *err)
{
	OP_AUTO_FREE char *hidden = op_format(DISCARDED "%" PRIu64, op_clock_ns(CLOCK_REALTIME));

	return db_dir_rename(dir, name, hidden, err);
}

bool db_dir_purge(struct db_dir *dir, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	bool purged = true;

	db_tree_list(dir->samples_fd, &names);
	vec_each(name, &names) {
		if (op_skip_prefix(*name, DISCARDED) && !db_tree_remove(dir->samples_fd, *name))
			purged = op_fail(err,
					 "cannot delete the old session %s/samples/%s: %s; remove "
					 "it as root",
					 dir->path, *name, strerror(errno));
	}
	return purged;
}

char *db_session_path(const char *session_dir, const char *name)
{
	return concat(session_dir, "/samples/", name, NULL);
}

bool db_access_apply(struct db_access access, int fd, mode_t mode)
{
	return !access.is_private || ((!access.group || !fchown(fd, (uid_t)-1, access.group)) &&
				      !fchmod(fd, access.group ? mode : mode & 0700));
}
