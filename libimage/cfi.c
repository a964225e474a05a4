#include "libimage/cfi.h"

#include <malloc.h>

#include "libimage/debug_file.h"

#define MAX_RULES_BYTES ((uint64_t)256 << 20)
#define MAX_FRAME_BYTES 65536

static void find_stubs(struct image_cfi *cfi)
{
	static const char *const names[] = { ".plt", ".plt.got", ".plt.sec", ".iplt" };
	GElf_Shdr header;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (gelf_getshdr(image_file_section(cfi->file, names[i]), &header))
			vec_push(&cfi->stubs,
				 (struct image_range){ header.sh_addr,
						       header.sh_addr + header.sh_size });
	}
}

static bool is_small(const struct image_file *file, const char *name)
{
	Elf_Scn *section = image_file_section(file, name);
	GElf_Shdr header;
	GElf_Chdr packed;

	return !gelf_getshdr(section, &header) ||
	       (header.sh_size <= MAX_RULES_BYTES &&
		(!gelf_getchdr(section, &packed) || packed.ch_size <= MAX_RULES_BYTES));
}

static bool has_debug_frame(const struct image_file *file)
{
	return file &&
	       (image_file_section(file, ".debug_frame") ||
		image_file_section(file, ".zdebug_frame")) &&
	       is_small(file, ".debug_frame") && is_small(file, ".zdebug_frame");
}

static void open_debug_frame(struct image_cfi *cfi, const char *path)
{
	OP_CLEANUP(image_file_close_at)
	struct image_file *separate = image_file_has_dwarf(cfi->file)
					      ? NULL
					      : image_debug_file_find(cfi->file, "", path, NULL);
	const struct image_file *holder = has_debug_frame(cfi->file) ? cfi->file : separate;
	struct op_error err;

	if (has_debug_frame(holder) &&
	    image_dwarf_open(&cfi->debug, holder, IMAGE_DWARF_FRAMES, &err))
		cfi->debug_frame = dwarf_getcfi(cfi->debug.dwarf);
}

void image_cfi_open(struct image_cfi *cfi, struct image_file *file, const char *path)
{
	GElf_Ehdr header;

	*cfi = (struct image_cfi){ .file = file };
	if (gelf_getehdr(file->elf, &header)) {
		cfi->entry = header.e_entry;
		cfi->is_go = image_file_section(file, ".note.go.buildid") ||
			     image_file_section(file, ".gopclntab");
		if (image_file_section(file, ".eh_frame")
			    ? is_small(file, ".eh_frame") && is_small(file, ".eh_frame_hdr")
			    : (uint64_t)file->status.st_size <= MAX_RULES_BYTES)
			cfi->eh_frame = dwarf_getcfi_elf(file->elf);
		image_segments_load(file, &cfi->segments);
		find_stubs(cfi);
		open_debug_frame(cfi, path);
		elf_cntl(file->elf, ELF_C_FDDONE);
	}
	/* An open file would keep its file system from being unmounted. */
	op_close_at(&file->fd);
}

void image_cfi_close(struct image_cfi *cfi)
{
	dwarf_cfi_end(cfi->eh_frame);
	image_dwarf_close(&cfi->debug);
	image_file_close(cfi->file);
	vec_free(&cfi->segments);
	vec_free(&cfi->stubs);
}

Dwarf_Frame *image_cfi_find(struct image_cfi *cfi, uint64_t elf_vaddr)
{
	Dwarf_Frame *frame;

	if (cfi->is_damaged || (dwarf_cfi_addrframe(cfi->eh_frame, elf_vaddr, &frame) &&
				dwarf_cfi_addrframe(cfi->debug_frame, elf_vaddr, &frame)))
		return NULL;
	if (malloc_usable_size(frame) <= MAX_FRAME_BYTES)
		return frame;
	/* libdw makes room for any register that a rule names, up to 2 GiB. Once is enough. */
	cfi->is_damaged = true;
	free(frame);
	return NULL;
}

bool image_cfi_is_stub(const struct image_cfi *cfi, uint64_t elf_vaddr)
{
	vec_each(range, &cfi->stubs) {
		if (elf_vaddr >= range->start && elf_vaddr < range->end)
			return true;
	}
	return false;
}
