/* Which bytes of an ARM program are ARM instructions, Thumb instructions, or constants. */
#ifndef IMAGE_CODE_MARKS_H
#define IMAGE_CODE_MARKS_H

#include "libimage/elf_file.h"
#include "libop/base/vec.h"

enum image_code_kind {
	IMAGE_CODE_USUAL,
	IMAGE_CODE_THUMB,
	IMAGE_CODE_DATA,
};

/* It holds up to the next one, or to the end of its section. */
struct image_code_mark {
	uint64_t vma;
	enum image_code_kind kind;
};

typedef VEC(struct image_code_mark) image_code_marks;

/* Adds the file's, and sorts by address. Other architectures than ARM and arm64 have none. */
void image_code_marks_load(const struct image_file *file, image_code_marks *marks);

/* Whether the symbol's value is its address plus one. */
bool image_symbol_is_thumb(const struct image_file *file, const GElf_Sym *symbol);

#endif
