#include "libpp/symbolize/code_file.h"

#include <elfutils/libdwelf.h>

#include "libimage/vmlinux.h"

static const struct image_file *richest(const struct pp_binary *binary)
{
	return binary->debug ?: binary->file;
}

/* OProfile counts the kernel's and a module's offsets from .text. */
static void lay_out_text(struct pp_code_file *file, enum db_image_kind kind)
{
	GElf_Shdr text;

	if (gelf_getshdr(image_file_section(file->binary.file, ".text"), &text) &&
	    (kind != DB_IMAGE_MODULE || pp_module_file_open(&file->module, richest(&file->binary))))
		vec_push(&file->layout, (struct image_segment){ 0, text.sh_size, text.sh_addr });
}

void pp_code_file_open(struct pp_code_file *file, const struct db_image *image,
		       struct pp_finder *finder)
{
	enum db_image_kind kind = image->key.kind;
	struct image_vmlinux vmlinux;

	*file = (struct pp_code_file){ 0 };
	pp_finder_open(finder, image, &file->binary);
	if (!file->binary.file)
		return;
	if (kind == DB_IMAGE_FILE || kind == DB_IMAGE_VDSO)
		image_segments_load(file->binary.file, &file->layout);
	else if (image->key.classic_time)
		lay_out_text(file, kind);
	else if (kind == DB_IMAGE_KERNEL && image_vmlinux_read(richest(&file->binary), &vmlinux))
		vec_push(&file->layout,
			 (struct image_segment){ 0, vmlinux.etext - vmlinux.stext, vmlinux.stext });
	else if (kind == DB_IMAGE_MODULE &&
		 pp_module_file_open(&file->module, richest(&file->binary)))
		pp_module_file_layout(&file->module, image, &file->layout);
}

void pp_code_file_close(struct pp_code_file *file)
{
	image_dwarf_close(&file->debug);
	pp_module_file_close(&file->module);
	vec_free(&file->layout);
	pp_binary_close(&file->binary);
}

Dwarf *pp_code_file_dwarf(struct pp_code_file *file, uint64_t *bias,
			  const struct op_notifier *notifier)
{
	struct op_error err;
	const char *shared;
	const void *id;

	*bias = 0;
	if (!file->layout.count)
		return NULL;
	if (file->module.module)
		return pp_module_file_dwarf(&file->module, bias);
	if (!image_dwarf_open(&file->debug, richest(&file->binary), IMAGE_DWARF_SOURCE, &err))
		op_notify(notifier, "warning: %s", err.text);
	else if (file->debug.dwarf &&
		 dwelf_dwarf_gnu_debugaltlink(file->debug.dwarf, &shared, &id) > 0 &&
		 !dwarf_getalt(file->debug.dwarf))
		op_notify(notifier,
			  "warning: %s, which holds part of the debug information of %s, is "
			  "missing; inlined functions have no names",
			  shared, file->binary.file->path);
	return file->debug.dwarf;
}
