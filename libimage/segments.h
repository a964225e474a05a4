/* Between file offsets, which samples are stored as, and the addresses that ELF tables use. */
#ifndef IMAGE_SEGMENTS_H
#define IMAGE_SEGMENTS_H

#include "libimage/elf_file.h"
#include "libop/base/vec.h"

struct image_segment {
	uint64_t file_off;
	uint64_t file_size;
	uint64_t elf_vaddr;
};

typedef VEC(struct image_segment) image_segments;

void image_segments_load(const struct image_file *file, image_segments *segments);

bool image_segments_vaddr(const image_segments *segments, uint64_t file_off, uint64_t *elf_vaddr);

#endif
