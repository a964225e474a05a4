/* Whole-file reads and writes. Failures leave their cause in errno. */
#ifndef OP_FILE_H
#define OP_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

#include "libop/base/text.h"
#include "libop/base/vec.h"

typedef VEC(uint8_t) op_bytes;

static inline void op_bytes_append(op_bytes *bytes, const void *data, size_t size)
{
	vec_reserve(bytes, size);
	memcpy(bytes->items + bytes->count, data, size);
	bytes->count += size;
}

static inline void op_bytes_free(op_bytes *bytes)
{
	vec_free(bytes);
}

/* Opens for reading, or gives -1. Anything but a regular file is EINVAL, and is never opened. */
int op_open_regular(int dir_fd, const char *path, struct stat *status);

/* Appends the file to `bytes` and a NUL after them, not counted. Over `limit` bytes is EFBIG. */
bool op_read_file(int dir_fd, const char *path, size_t limit, op_bytes *bytes);

/* A short text file such as a sysfs value, trimmed, for the caller to free; or NULL. */
char *op_read_text(const char *path);

/* The number in such a file, or `otherwise`. */
long long op_read_number(const char *path, long long otherwise);

bool op_write_all(int fd, const void *data, size_t size);

/* Like mkdir -p. */
bool op_make_dirs(const char *path, mode_t mode);

bool op_is_directory(const char *path);

/* From the working directory if it is relative; it need not exist. The caller frees it. */
char *op_absolute_path(const char *path);

/* From a slash, with "." and ".." worked out, so that it stays below any prefix. The caller frees
 * it. */
char *op_path_within(const char *path);

/* Appends the paths of the files and links at any depth below a directory. */
void op_list_files(const char *directory, op_strings *listing);

/* By sharing the blocks, where the file system can. */
bool op_copy_contents(int to_fd, int from_fd, off_t size);

/* What a file takes of its disk; a new one may not have its blocks yet. */
static inline uint64_t op_disk_bytes(const struct stat *status)
{
	return OP_MAX((uint64_t)status->st_blocks * 512, (uint64_t)status->st_size);
}

#endif
