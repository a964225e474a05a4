#include "libpp/symbolize/module_file.h"

#include <fcntl.h>

/* The finder has chosen the file; libdwfl shall look for no other. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			      const char *path, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)data, (void)name, (void)base, (void)path, (void)link, (void)crc,
		(void)found;
	return -1;
}

static uint64_t find_text(Dwfl_Module *module)
{
	Dwarf_Addr bias;
	Elf *elf = dwfl_module_getelf(module, &bias);
	GElf_Shdr header;

	return gelf_getshdr(image_file_section(&(struct image_file){ .elf = elf }, ".text"),
			    &header)
		       ? header.sh_addr + bias
		       : 0;
}

bool pp_module_file_open(struct pp_module_file *module, const struct image_file *file)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_no_debug_file,
						  .section_address = dwfl_offline_section_address };

	*module = (struct pp_module_file){ .session = dwfl_begin(&callbacks) };
	module->module = dwfl_report_offline(module->session, "", file->path,
					     fcntl(file->fd, F_DUPFD_CLOEXEC, 0));
	if (!module->module || dwfl_report_end(module->session, NULL, NULL))
		return false;
	module->text_address = find_text(module->module);
	return true;
}

void pp_module_file_close(struct pp_module_file *module)
{
	dwfl_end(module->session);
}

static bool find_function(const struct pp_module_file *module, const char *wanted,
			  struct image_segment *segment)
{
	int found = 0;

	for (int i = 1, count = dwfl_module_getsymtab(module->module); i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr address;
		const char *name = dwfl_module_getsym_info(module->module, i, &symbol, &address,
							   NULL, NULL, NULL);

		if (name && !strcmp(name, wanted) && GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
			segment->file_size = symbol.st_size;
			segment->elf_vaddr = address - module->text_address;
			found++;
		}
	}
	return found == 1;
}

void pp_module_file_layout(const struct pp_module_file *module, const struct db_image *image,
			   image_segments *layout)
{
	vec_each(stored, &image->symbols) {
		struct image_segment segment = { .file_off = stored->offset };

		if (find_function(module, stored->name, &segment))
			vec_push(layout, segment);
	}
}

Dwarf *pp_module_file_dwarf(const struct pp_module_file *module, uint64_t *bias)
{
	Dwarf_Addr its_bias = 0;
	Dwarf *dwarf = dwfl_module_getdwarf(module->module, &its_bias);

	*bias = module->text_address - its_bias;
	return dwarf;
}
