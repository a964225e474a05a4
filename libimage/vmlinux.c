#include "libimage/vmlinux.h"

bool image_vmlinux_read(const struct image_file *file, struct image_vmlinux *vmlinux)
{
	Elf_Scn *section = image_file_section(file, ".symtab");
	GElf_Shdr header;
	GElf_Sym symbol;

	*vmlinux = (struct image_vmlinux){ .build_id = image_file_build_id(file) };
	if (!section || !gelf_getshdr(section, &header))
		return false;

	Elf_Data *symbols = elf_getdata(section, NULL);

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name) ?: "";

		if (!strcmp(name, "_stext"))
			vmlinux->stext = symbol.st_value;
		else if (!strcmp(name, "_etext"))
			vmlinux->etext = symbol.st_value;
	}
	return vmlinux->stext && vmlinux->etext > vmlinux->stext;
}
