#include "libdb/session/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

int db_tree_open_dir(int dir_fd, const char *name, mode_t create_mode)
{
	if (create_mode && mkdirat(dir_fd, name, create_mode) && errno != EEXIST)
		return -1;
	return openat(dir_fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Opens the directory that holds `*path`, which is left at its last component. */
static int open_parent(int dir_fd, char **path, mode_t create_mode)
{
	int fd = db_tree_open_dir(dir_fd, ".", 0);

	while (fd >= 0 && strchr(*path, '/')) {
		OP_AUTO_CLOSE int parent_fd = fd;

		fd = db_tree_open_dir(parent_fd, strsep(path, "/"), create_mode);
	}
	return fd;
}

int db_tree_create(int dir_fd, const char *path, mode_t mode)
{
	OP_AUTO_FREE char *copy = xstrdup(path);
	char *name = copy;
	OP_AUTO_CLOSE int parent_fd = open_parent(dir_fd, &name, 0777);

	/* Truncating would write through a planted hard link. */
	if (parent_fd < 0 || (unlinkat(parent_fd, name, 0) && errno != ENOENT))
		return -1;
	return openat(parent_fd, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

bool db_tree_unlink(int dir_fd, const char *path)
{
	OP_AUTO_FREE char *copy = xstrdup(path);
	char *name = copy;
	OP_AUTO_CLOSE int parent_fd = open_parent(dir_fd, &name, 0);

	return parent_fd >= 0 && !unlinkat(parent_fd, name, 0);
}

bool db_tree_list(int dir_fd, op_strings *names)
{
	struct dirent **entries;
	int count = scandirat(dir_fd, ".", &entries, NULL, alphasort);

	if (count < 0)
		return false;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
			vec_push(names, xstrdup(name));
		free(entries[i]);
	}
	free(entries);
	return true;
}

bool db_tree_remove(int dir_fd, const char *name)
{
	if (!unlinkat(dir_fd, name, 0) || errno == ENOENT)
		return true;
	if (errno != EISDIR)
		return false;

	OP_AUTO_CLOSE int fd = db_tree_open_dir(dir_fd, name, 0);
	OP_CLEANUP(op_strings_free) op_strings children = { 0 };

	if (fd < 0 || !db_tree_list(fd, &children))
		return false;
	vec_each(child, &children) {
		if (!db_tree_remove(fd, *child))
			return false;
	}
	return !unlinkat(dir_fd, name, AT_REMOVEDIR);
}
