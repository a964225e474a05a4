/* ELF files inside something else, unpacked into memory. Each gives NULL if that fails. */
#ifndef IMAGE_PACKED_H
#define IMAGE_PACKED_H

#include "libimage/elf_file.h"
#include "libop/base/error.h"

/* A file packed with xz or zstd, as modules are. */
struct image_file *image_file_open_packed(const char *path);

/* The symbols that a stripped binary may keep in .gnu_debugdata. */
struct image_file *image_mini_debug_open(const struct image_file *binary,
					 const struct op_notifier *notifier);

#endif
