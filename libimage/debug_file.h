/* Finds the separate file that holds a binary's symbols and DWARF. */
#ifndef IMAGE_DEBUG_FILE_H
#define IMAGE_DEBUG_FILE_H

#include "libimage/elf_file.h"
#include "libop/base/error.h"

bool image_file_has_dwarf(const struct image_file *file);

/* A debug file has none, and its program headers no longer tell where the code was. */
bool image_file_has_code(const struct image_file *file);

/*
 * Looks by build ID and then by debug link, below `root` ("" for none), for a binary that is or
 * was at `path`. A file from another build is passed over, with a notice. NULL if there is none.
 */
struct image_file *image_debug_file_find(const struct image_file *binary, const char *root,
					 const char *path, const struct op_notifier *notifier);

#endif
