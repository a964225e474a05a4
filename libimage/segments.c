#include "libimage/segments.h"

void image_segments_load(const struct image_file *file, image_segments *segments)
{
	GElf_Phdr header;

	for (int i = 0; file->elf && gelf_getphdr(file->elf, i, &header); i++) {
		if (header.p_type == PT_LOAD)
			vec_push(segments, (struct image_segment){ header.p_offset, header.p_filesz,
								   header.p_vaddr });
	}
}

bool image_segments_vaddr(const image_segments *segments, uint64_t file_off, uint64_t *elf_vaddr)
{
	vec_each(segment, segments) {
		uint64_t into = file_off - segment->file_off;

		if (into < segment->file_size) {
			*elf_vaddr = segment->elf_vaddr + into;
			return true;
		}
	}
	return false;
}
