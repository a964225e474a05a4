/*
 * An ELF file, for what both the collector and the reports need of it. It is read, not mapped, so
 * a file that shrinks meanwhile gives errors and no signal.
 */
#ifndef IMAGE_ELF_FILE_H
#define IMAGE_ELF_FILE_H

#include <gelf.h>
#include <sys/stat.h>

#include "libop/base/image_id.h"

/* Files without a build ID are hashed, up to this size. */
#define IMAGE_MAX_HASHED_BYTES ((off_t)1 << 30)

struct image_file {
	char *path;
	int fd;
	struct stat status;
	Elf *elf; /* NULL if the file is not ELF, or claims tables that no program has */
	bool is_in_memory;
};

/* NULL and errno unless it is a readable regular file. */
struct image_file *image_file_open(const char *path);
/* A file in memory, which goes by `path`. NULL unless it is ELF. */
struct image_file *image_file_from_bytes(const void *bytes, size_t size, const char *path);
void image_file_close(struct image_file *file);

static inline void image_file_close_at(struct image_file **file)
{
	image_file_close(*file);
}

/* Whether an ELF file ends before its section headers do. */
bool image_file_is_cut_short(const struct image_file *file);

/* Size 0 if it has none. */
struct op_image_id image_file_build_id(const struct image_file *file);

/* The build ID, else a hash of the contents; size 0 if the file cannot be read. */
struct op_image_id image_file_id(const struct image_file *file);

/* CRC-32 of the contents, as debug links use. */
bool image_file_crc(const struct image_file *file, uint32_t *crc);

/* A section that has contents, or NULL. */
Elf_Scn *image_file_section(const struct image_file *file, const char *name);

/* The build ID in raw notes of this machine's byte order, such as /sys/kernel/notes. */
struct op_image_id image_notes_build_id(const void *notes, size_t size);

#endif
