/* A file's unwind tables, from .eh_frame and .debug_frame. They are in memory; no file stays open.
 */
#ifndef IMAGE_CFI_H
#define IMAGE_CFI_H

#include "libimage/dwarf.h"
#include "libimage/functions.h"
#include "libimage/segments.h"

struct image_cfi {
	struct image_file *file;
	Dwarf_CFI *eh_frame;
	struct image_dwarf debug;
	Dwarf_CFI *debug_frame;
	image_segments segments;
	image_ranges stubs; /* the PLT's sections, for which some linkers write no rules */
	uint64_t entry;
	bool is_go;
	bool is_damaged;
};

/* Takes over `file`, which was at `path`. */
void image_cfi_open(struct image_cfi *cfi, struct image_file *file, const char *path);
void image_cfi_close(struct image_cfi *cfi);

/* The rules at an address, for the caller to free; or NULL. */
Dwarf_Frame *image_cfi_find(struct image_cfi *cfi, uint64_t elf_vaddr);

bool image_cfi_is_stub(const struct image_cfi *cfi, uint64_t elf_vaddr);

#endif
