#include "libimage/dwarf.h"

#include <zstd.h>

#include "libimage/debug_file.h"
#include "libop/base/text.h"

#define COMPRESSED_BY_ZSTD 2
#define MAX_SECTION_BYTES ((uint64_t)4 << 30)

/* libdw would decompress these too, and they can be a third of all. */
static bool is_of_no_use(const char *name, enum image_dwarf_use use)
{
	if (use == IMAGE_DWARF_FRAMES)
		return strstr(name, "debug_") && !op_has_suffix(name, "debug_frame");
	return op_skip_prefix(name, ".debug_loc") || op_skip_prefix(name, ".debug_mac") ||
	       op_skip_prefix(name, ".debug_pub") || !strcmp(name, ".debug_frame");
}

/* libdw before 0.189 knows only zlib. */
static bool expand_zstd(struct image_dwarf *debug, Elf_Scn *section, GElf_Shdr *header)
{
	size_t skip = gelf_fsize(debug->elf, ELF_T_CHDR, 1, EV_CURRENT);
	GElf_Chdr compression;

	if (!(header->sh_flags & SHF_COMPRESSED) || !gelf_getchdr(section, &compression) ||
	    compression.ch_type != COMPRESSED_BY_ZSTD)
		return true;

	Elf_Data *data = elf_getdata(section, NULL);
	size_t size = (size_t)compression.ch_size;
	void *plain = *vec_push(&debug->buffers,
				compression.ch_size < MAX_SECTION_BYTES ? malloc(size) : NULL);

	if (!plain ||
	    ZSTD_decompress(plain, size, (char *)data->d_buf + skip, data->d_size - skip) != size)
		return false;
	data->d_buf = plain;
	data->d_size = size;
	data->d_type = ELF_T_BYTE;
	header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	return true;
}

/* The changes are to our own view of the file. */
static bool prepare_sections(struct image_dwarf *debug, enum image_dwarf_use use)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(debug->elf, &names))
		return false;
	for (Elf_Scn *section = NULL;
	     (section = elf_nextscn(debug->elf, section)) && gelf_getshdr(section, &header);) {
		if (is_of_no_use(elf_strptr(debug->elf, names, header.sh_name) ?: "", use))
			header.sh_type = SHT_NOBITS;
		else if (!expand_zstd(debug, section, &header))
			return false;
		gelf_update_shdr(section, &header);
	}
	return true;
}

bool image_dwarf_open(struct image_dwarf *debug, const struct image_file *file,
		      enum image_dwarf_use use, struct op_error *err)
{
	*debug = (struct image_dwarf){ 0 };
	if (use == IMAGE_DWARF_SOURCE && !image_file_has_dwarf(file))
		return true;
	/* The collector must not get a signal if the file shrinks. */
	debug->elf = elf_begin(
		file->fd, use == IMAGE_DWARF_FRAMES ? ELF_C_READ : ELF_C_READ_MMAP_PRIVATE, NULL);
	if (debug->elf && prepare_sections(debug, use))
		debug->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
	if (debug->elf && use == IMAGE_DWARF_FRAMES)
		elf_cntl(debug->elf, ELF_C_FDDONE);
	return debug->dwarf || op_fail(err,
				       "the debug information in %s is damaged, so it gives no "
				       "lines; install or build it again",
				       file->path);
}

void image_dwarf_close(struct image_dwarf *debug)
{
	dwarf_end(debug->dwarf);
	elf_end(debug->elf);
	vec_each(buffer, &debug->buffers)
		free(*buffer);
	vec_free(&debug->buffers);
}
