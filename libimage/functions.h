/* Where functions begin and end, by .eh_frame, which stripping leaves. */
#ifndef IMAGE_FUNCTIONS_H
#define IMAGE_FUNCTIONS_H

#include "libimage/elf_file.h"
#include "libop/base/vec.h"

struct image_range {
	uint64_t start;
	uint64_t end;
};

typedef VEC(struct image_range) image_ranges;

/* By address. */
void image_functions_load(const struct image_file *file, image_ranges *functions);

#endif
