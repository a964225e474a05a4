#include "daemon/control/lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include "libdb/session/tree.h"
#include "libop/base/file.h"

int daemon_lock_take(const struct db_dir *dir, struct op_error *err)
{
	/* Under another name until it is locked and filled, or it could be taken for a stale one.
	 */
	OP_AUTO_CLOSE int fd = db_tree_create(dir->fd, DAEMON_LOCK_NAME ".new", 0644);

	if (fd >= 0 && !fcntl(fd, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) &&
	    dprintf(fd, "%d", getpid()) > 0 &&
	    !renameat(dir->fd, DAEMON_LOCK_NAME ".new", dir->fd, DAEMON_LOCK_NAME))
		return op_take_fd(&fd);
	op_error_set_errno(err, "cannot write %s/" DAEMON_LOCK_NAME, dir->path);
	return -1;
}

pid_t daemon_lock_holder(const char *session_dir)
{
	OP_AUTO_FREE char *path = concat(session_dir, "/" DAEMON_LOCK_NAME, NULL);
	struct flock lock = { .l_type = F_RDLCK };
	struct stat status;
	OP_AUTO_CLOSE int fd = op_open_regular(AT_FDCWD, path, &status);

	if (fd < 0 || fcntl(fd, F_GETLK, &lock) || lock.l_type == F_UNLCK)
		return 0;
	return lock.l_pid ?: -1;
}

bool daemon_lock_clear_stale(const char *session_dir)
{
	OP_AUTO_FREE char *path = concat(session_dir, "/" DAEMON_LOCK_NAME, NULL);

	return !daemon_lock_holder(session_dir) && !unlink(path);
}
