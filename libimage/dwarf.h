/* Opens as much of a file's DWARF as one use needs. */
#ifndef IMAGE_DWARF_H
#define IMAGE_DWARF_H

#include <elfutils/libdw.h>

#include "libimage/elf_file.h"
#include "libop/base/error.h"
#include "libop/base/vec.h"

enum image_dwarf_use {
	IMAGE_DWARF_SOURCE, /* lines and inlined calls; the file must stay open */
	IMAGE_DWARF_FRAMES,
};

struct image_dwarf {
	Dwarf *dwarf; /* NULL if there is none */
	Elf *elf;
	VEC(void *) buffers;
};

/* That the file has no DWARF is no error; that it cannot be read is. */
bool image_dwarf_open(struct image_dwarf *debug, const struct image_file *file,
		      enum image_dwarf_use use, struct op_error *err);
void image_dwarf_close(struct image_dwarf *debug);

#endif
