/* Where a kernel's ELF file has its code. */
#ifndef IMAGE_VMLINUX_H
#define IMAGE_VMLINUX_H

#include "libimage/elf_file.h"

struct image_vmlinux {
	struct op_image_id build_id;
	uint64_t stext;
	uint64_t etext;
};

/* False unless the file has the symbols _stext and _etext. */
bool image_vmlinux_read(const struct image_file *file, struct image_vmlinux *vmlinux);

#endif
