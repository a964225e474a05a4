#include "libimage/functions.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <endian.h>

/* How every common compiler writes an entry's address: 32 bits, from the field itself. */
#define USUAL_ENCODING (DW_EH_PE_pcrel | DW_EH_PE_sdata4)

static uint32_t read_word(const uint8_t *bytes, const unsigned char *ident)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return ident[EI_DATA] == ELFDATA2MSB ? be32toh(word) : le32toh(word);
}

/* The encoding is the last of a CIE's augmentation data. */
static bool has_usual_encoding(const unsigned char *ident, Elf_Data *data, Dwarf_Off cie_offset)
{
	Dwarf_CFI_Entry entry;
	Dwarf_Off next;

	return !dwarf_next_cfi(ident, data, true, cie_offset, &next, &entry) &&
	       dwarf_cfi_cie_p(&entry) && strchr(entry.cie.augmentation, 'R') &&
	       entry.cie.augmentation_data_size &&
	       entry.cie.augmentation_data[entry.cie.augmentation_data_size - 1] == USUAL_ENCODING;
}

static int compare_ranges(const void *a, const void *b)
{
	return OP_COMPARE(((const struct image_range *)a)->start,
			  ((const struct image_range *)b)->start);
}

void image_functions_load(const struct image_file *file, image_ranges *functions)
{
	Elf_Scn *section = image_file_section(file, ".eh_frame");
	Elf_Data *data = elf_rawdata(section, NULL);
	const unsigned char *ident = (const unsigned char *)elf_getident(file->elf, NULL);
	Dwarf_CFI_Entry entry;
	GElf_Shdr header;

	if (!data || !gelf_getshdr(section, &header))
		return;
	for (Dwarf_Off at = 0; !dwarf_next_cfi(ident, data, true, at, &at, &entry);) {
		if (dwarf_cfi_cie_p(&entry) || entry.fde.end - entry.fde.start < 8 ||
		    !has_usual_encoding(ident, data, entry.fde.CIE_pointer))
			continue;

		uint64_t start = header.sh_addr +
				 (uint64_t)(entry.fde.start - (const uint8_t *)data->d_buf) +
				 (uint64_t)(int32_t)read_word(entry.fde.start, ident);

		vec_push(functions, (struct image_range){
					    start, start + read_word(entry.fde.start + 4, ident) });
	}
	vec_sort(functions, compare_ranges);
}
