#include "libimage/debug_file.h"

#include <elfutils/libdwelf.h>

#include "libop/base/text.h"

#define DEBUG_DIR "/usr/lib/debug"

bool image_file_has_dwarf(const struct image_file *file)
{
	return image_file_section(file, ".debug_info") || image_file_section(file, ".zdebug_info");
}

bool image_file_has_code(const struct image_file *file)
{
	GElf_Shdr header;
	bool hollow = false;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_EXECINSTR))
			continue;
		if (header.sh_type != SHT_NOBITS)
			return true;
		hollow = true;
	}
	return !hollow;
}

static void list_by_build_id(const struct op_image_id *id, const char *root, const char *directory,
			     op_strings *candidates)
{
	struct op_image_id_text text = op_image_id_text(id);

	if (id->size < 2)
		return;
	vec_push(candidates, op_format("%s" DEBUG_DIR "/.build-id/%.2s/%s.debug", root, text.hex,
				       text.hex + 2));
	vec_push(candidates,
		 op_format("%s%s.build-id/%.2s/%s.debug", root, directory, text.hex, text.hex + 2));
}

static void list_by_link(const char *link, const char *root, const char *directory,
			 op_strings *candidates)
{
	vec_push(candidates, concat(root, directory, ".debug/", link, NULL));
	vec_push(candidates, concat(root, DEBUG_DIR, directory, link, NULL));
	vec_push(candidates, concat(root, directory, link, NULL));
}

static bool is_same_build(const struct image_file *file, const struct op_image_id *build_id,
			  uint32_t link_crc)
{
	struct op_image_id its_id = image_file_build_id(file);
	uint32_t crc;

	if (build_id->size)
		return op_image_id_equal(build_id, &its_id);
	return image_file_crc(file, &crc) && crc == link_crc;
}

struct image_file *image_debug_file_find(const struct image_file *binary, const char *root,
					 const char *path, const struct op_notifier *notifier)
{
	OP_CLEANUP(op_strings_free) op_strings candidates = { 0 };
	OP_AUTO_FREE char *directory = xstrndup(path, (size_t)(lbasename(path) - path));
	struct op_image_id build_id = image_file_build_id(binary);
	GElf_Word link_crc = 0;
	const char *link = binary->elf ? dwelf_elf_gnu_debuglink(binary->elf, &link_crc) : NULL;

	list_by_build_id(&build_id, root, directory, &candidates);
	if (link)
		list_by_link(lbasename(link), root, directory, &candidates);
	vec_each(candidate, &candidates) {
		/* A link may bear the binary's own name. */
		struct image_file *file =
			strcmp(*candidate, binary->path) != 0 ? image_file_open(*candidate) : NULL;

		if (file && is_same_build(file, &build_id, link_crc))
			return file;
		if (file)
			op_notify(notifier, "%s is from another build than %s; it is not used",
				  *candidate, path);
		image_file_close(file);
	}
	return NULL;
}
