#include "libop/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>

#include "libop/base/text.h"

static bool is_regular(const struct stat *status)
{
	if (!S_ISREG(status->st_mode))
		errno = S_ISDIR(status->st_mode) ? EISDIR : EINVAL;
	return S_ISREG(status->st_mode);
}

int op_open_regular(int dir_fd, const char *path, struct stat *status)
{
	/* Opening a device can have effects, and opening a FIFO can block. */
	if (fstatat(dir_fd, path, status, 0) || !is_regular(status))
		return -1;

	OP_AUTO_CLOSE int fd = openat(dir_fd, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);

	if (fd < 0 || fstat(fd, status) || !is_regular(status))
		return -1;
	return op_take_fd(&fd);
}

bool op_read_file(int dir_fd, const char *path, size_t limit, op_bytes *bytes)
{
	struct stat status;
	OP_AUTO_CLOSE int fd = op_open_regular(dir_fd, path, &status);
	size_t start = bytes->count;

	if (fd < 0)
		return false;
	/* The size is only a hint: files in /proc have none, and a journal grows. */
	while ((uint64_t)status.st_size <= limit && bytes->count - start <= limit) {
		vec_reserve(bytes, bytes->count == start ? (size_t)status.st_size + 4096 : 2048);

		ssize_t got = read(fd, bytes->items + bytes->count, bytes->capacity - bytes->count);

		if (got < 0 && errno != EINTR)
			return false;
		if (got == 0) {
			bytes->items[bytes->count] = '\0';
			return true;
		}
		bytes->count += (size_t)OP_MAX(got, 0);
	}
	errno = EFBIG;
	return false;
}

char *op_read_text(const char *path)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

	if (!op_read_file(AT_FDCWD, path, 65536, &bytes))
		return NULL;
	return xstrdup(op_trim((char *)bytes.items));
}

long long op_read_number(const char *path, long long otherwise)
{
	OP_AUTO_FREE char *text = op_read_text(path);
	char *end;

	if (!text)
		return otherwise;

	long long value = strtoll(text, &end, 0);

	return end == text ? otherwise : value;
}

bool op_write_all(int fd, const void *data, size_t size)
{
	for (const char *next = data; size;) {
		ssize_t written = write(fd, next, size);

		if (written < 0 && errno != EINTR)
			return false;
		if (written > 0) {
			next += written;
			size -= (size_t)written;
		}
	}
	return true;
}

bool op_make_dirs(const char *path, mode_t mode)
{
	OP_AUTO_FREE char *partial = xstrdup(path);

	for (char *slash = strchr(partial + (*partial == '/'), '/'); slash;
	     slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(partial, mode) && errno != EEXIST)
			return false;
		*slash = '/';
	}
	return !mkdir(path, mode) || (errno == EEXIST && op_is_directory(path));
}

bool op_is_directory(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	if (!S_ISDIR(status.st_mode))
		errno = ENOTDIR;
	return S_ISDIR(status.st_mode);
}

char *op_absolute_path(const char *path)
{
	if (*path == '/')
		return xstrdup(path);
	return realpath(path, NULL) ?: concat(getpwd() ?: ".", "/", path, NULL);
}

bool op_copy_contents(int to_fd, int from_fd, off_t size)
{
	if (!ioctl(to_fd, FICLONE, from_fd))
		return true;
	for (off_t done = 0; done < size;) {
		ssize_t sent = sendfile(to_fd, from_fd, &done, (size_t)(size - done));

		if (sent == 0)
			errno = ENODATA;
		if (sent <= 0)
			return false;
	}
	return true;
}

void op_list_files(const char *directory, op_strings *listing)
{
	FTS *tree = fts_open((char *[]){ (char *)directory, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);

	if (!tree)
		return;
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			vec_push(listing, xstrdup(entry->fts_path));
	}
	fts_close(tree);
}

char *op_path_within(const char *path)
{
	OP_AUTO_FREE char *copy = xstrdup(path);
	char *plain = xmalloc(strlen(path) + 2), *end = plain;

	*end = '\0';
	for (char *rest = copy, *name; (name = strsep(&rest, "/"));) {
		if (!strcmp(name, ".."))
			end = strrchr(plain, '/') ?: plain;
		else if (*name && strcmp(name, ".") != 0)
			end = stpcpy(stpcpy(end, "/"), name);
		*end = '\0';
	}
	return plain;
}
