/*
 * Gets at the file behind a mapping. Its path alone may lead nowhere or to another file: it can
 * have been deleted or replaced, or be in another mount namespace.
 */
#ifndef DAEMON_MAPPED_FILE_H
#define DAEMON_MAPPED_FILE_H

#include "libimage/elf_file.h"

struct mapped_file {
	uint32_t tgid;
	uint64_t start;
	uint64_t end;
	const char *path;
	struct op_image_id id; /* what the file must have; if that is not known, */
	uint64_t inode;	       /* this must be its inode */
};

/* NULL if no way leads to the right file. */
struct image_file *mapped_file_open(const struct mapped_file *wanted);

/* Whether a report can expect to find this very file at `path` later, and so needs no copy. */
bool mapped_file_is_packaged(const struct image_file *file, const char *path);

#endif
