#include "libimage/code_marks.h"

static unsigned int machine_of(const struct image_file *file)
{
	GElf_Ehdr header;

	return gelf_getehdr(file->elf, &header) ? header.e_machine : EM_NONE;
}

bool image_symbol_is_thumb(const struct image_file *file, const GElf_Sym *symbol)
{
	unsigned int type = GELF_ST_TYPE(symbol->st_info);

	return symbol->st_value & 1 && (type == STT_FUNC || type == STT_GNU_IFUNC) &&
	       machine_of(file) == EM_ARM;
}

/* In a module all sections start at 0, so only .text counts. */
static bool is_in_code(const struct image_file *file, const GElf_Sym *symbol)
{
	Elf_Scn *section = elf_getscn(file->elf, symbol->st_shndx);
	GElf_Shdr header;

	return gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
	       (header.sh_addr || section == image_file_section(file, ".text"));
}

/* A mapping symbol is $a, $t, $x or $d, perhaps with a suffix after a dot. */
static bool is_mapping_name(const char *name)
{
	return name && name[0] == '$' && name[1] && strchr("atxd", name[1]) &&
	       (!name[2] || name[2] == '.');
}

/* Functions count too, since stripping leaves no mapping symbols. */
static void add_mark(const struct image_file *file, const GElf_Sym *symbol, const char *name,
		     image_code_marks *marks)
{
	struct image_code_mark mark = { symbol->st_value, IMAGE_CODE_USUAL };

	if (image_symbol_is_thumb(file, symbol))
		mark = (struct image_code_mark){ symbol->st_value - 1, IMAGE_CODE_THUMB };
	else if (is_mapping_name(name) && strchr("td", name[1]))
		mark.kind = name[1] == 't' ? IMAGE_CODE_THUMB : IMAGE_CODE_DATA;
	else if (!is_mapping_name(name) && GELF_ST_TYPE(symbol->st_info) != STT_FUNC)
		return;
	if (is_in_code(file, symbol))
		vec_push(marks, mark);
}

static void add_table(const struct image_file *file, Elf_Scn *table, image_code_marks *marks)
{
	Elf_Data *data = elf_getdata(table, NULL);
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(table, &header))
		return;
	for (int i = 1; gelf_getsym(data, i, &symbol); i++)
		add_mark(file, &symbol, elf_strptr(file->elf, header.sh_link, symbol.st_name),
			 marks);
}

static int compare_marks(const void *left, const void *right)
{
	const struct image_code_mark *a = left, *b = right;

	return OP_COMPARE(a->vma, b->vma) ?: OP_COMPARE(a->kind, b->kind);
}

void image_code_marks_load(const struct image_file *file, image_code_marks *marks)
{
	if (machine_of(file) != EM_ARM && machine_of(file) != EM_AARCH64)
		return;
	add_table(file, image_file_section(file, ".symtab"), marks);
	add_table(file, image_file_section(file, ".dynsym"), marks);
	vec_sort(marks, compare_marks);
}
