#include "libpp/symbolize/symbol_table.h"

#include <bfd.h>
#include <fcntl.h>

#include "libimage/code_marks.h"
#include "libimage/go_table.h"

struct bfd_symbols {
	asymbol **items;
	long count;
};

#ifdef HAVE_OTHER_BFD
/* BFD 2.46 frees null pools, which only its own libiberty allows, and packages leave that out. */
void real_objalloc_free(void *pool) __asm__("__real_objalloc_free");
void free_pool(void *pool) __asm__("__wrap_objalloc_free");

void free_pool(void *pool)
{
	if (pool)
		real_objalloc_free(pool);
}
#endif

/* BFD would print its complaints about a damaged file; having no names for it says enough. */
static void ignore_complaint(const char *format, va_list args)
{
	(void)format, (void)args;
}

static bfd *open_bfd(struct pp_symbol_table *table, const struct image_file *file)
{
	bfd_init();
	bfd_set_error_handler(ignore_complaint);

	bfd *opened = bfd_fdopenr(file->path, NULL, fcntl(file->fd, F_DUPFD_CLOEXEC, 0));

	if (!opened)
		return NULL;
	vec_push(&table->files, opened);
	return bfd_check_format(opened, bfd_object) ? opened : NULL;
}

static struct bfd_symbols read_symbols(struct pp_symbol_table *table, bfd *file, bool dynamic)
{
	long bytes = dynamic ? bfd_get_dynamic_symtab_upper_bound(file)
			     : bfd_get_symtab_upper_bound(file);
	struct bfd_symbols symbols = { 0 };

	if (bytes <= 0)
		return symbols;
	symbols.items = *vec_push(&table->allocations, xmalloc((size_t)bytes));
	symbols.count = dynamic ? bfd_canonicalize_dynamic_symtab(file, symbols.items)
				: bfd_canonicalize_symtab(file, symbols.items);
	symbols.count = OP_MAX(symbols.count, 0);
	return symbols;
}

/* Global before local, then no leading underscore, then not weak, then no version. */
static uint8_t rank_of(const asymbol *symbol)
{
	return (uint8_t)((symbol->flags & BSF_LOCAL ? 0 : 8) + (symbol->name[0] == '_' ? 0 : 4) +
			 (symbol->flags & BSF_WEAK ? 0 : 2) + (strchr(symbol->name, '@') ? 0 : 1));
}

bool pp_section_has_addresses(const bfd *file, const asection *section)
{
	return file->flags & (EXEC_P | DYNAMIC) || !strcmp(bfd_section_name(section), ".text");
}

static bool is_wanted(const struct pp_symbol_table *table, const asymbol *symbol)
{
	const char *name = symbol->name;

	return symbol->section->flags & (table->with_data ? SEC_ALLOC : SEC_CODE) &&
	       !(symbol->section->flags & SEC_THREAD_LOCAL) &&
	       pp_section_has_addresses(symbol->section->owner, symbol->section) &&
	       !(symbol->flags & (BSF_SECTION_SYM | BSF_FILE)) && name && *name &&
	       !op_skip_prefix(name, ".L") && !op_skip_prefix(name, "__pfx_") &&
	       !(name[0] == '$' && name[1] && strchr("atdx", name[1]));
}

/* mold gives stubs symbols of its own. */
static const char *as_stub_name(struct pp_symbol_table *table, const char *name)
{
	return *vec_push(&table->allocations,
			 op_format("%.*s@plt", (int)(strlen(name) - strlen("$plt")), name));
}

static void add_symbol(struct pp_symbol_table *table, const asymbol *symbol, uint64_t size)
{
	const asection *section = symbol->section;
	uint64_t vma = bfd_asymbol_value(symbol);

	if (is_wanted(table, symbol) && (size || section->flags & SEC_CODE))
		vec_push(&table->symbols,
			 (struct pp_table_symbol){
				 .vma = vma,
				 .end = size ? vma + size
					     : bfd_section_vma(section) + bfd_section_size(section),
				 .name = op_has_suffix(symbol->name, "$plt")
						 ? as_stub_name(table, symbol->name)
						 : symbol->name,
				 .rank = rank_of(symbol),
				 .is_local = symbol->flags & BSF_LOCAL,
				 .sized = size });
}

/* BFD's public interface has no sizes. It lists ELF symbols in their order, without the first. */
static void add_symbols(struct pp_symbol_table *table, const struct image_file *file,
			struct bfd_symbols symbols, bool dynamic)
{
	Elf_Data *raw =
		elf_getdata(image_file_section(file, dynamic ? ".dynsym" : ".symtab"), NULL);
	GElf_Sym entry;

	for (int i = 0; i < symbols.count && gelf_getsym(raw, i + 1, &entry); i++) {
		/* A BFD that does not know ARM leaves the mark of Thumb in the address. */
		if (image_symbol_is_thumb(file, &entry))
			symbols.items[i]->value &= ~(symvalue)1;
		/* What follows an exported label is as likely a function whose name was stripped.
		 */
		if (entry.st_size || !dynamic)
			add_symbol(table, symbols.items[i], entry.st_size);
	}
}

/* BFD names the stub of an indirect function after its resolver's address. */
static void name_indirect_stub(struct pp_symbol_table *table, asymbol *stub)
{
	const char *address = op_skip_prefix(stub->name, "*ABS*+");
	uint64_t vma = address ? strtoull(address, NULL, 16) : 0;

	for (size_t i = 0; vma && i < table->symbols.count; i++) {
		const struct pp_table_symbol *symbol = &table->symbols.items[i];

		if (symbol->vma == vma && (*stub->name == '*' || *symbol->name != '_'))
			stub->name =
				*vec_push(&table->allocations, concat(symbol->name, "@plt", NULL));
	}
}

static void add_binary(struct pp_symbol_table *table, const struct image_file *file)
{
	bfd *opened = open_bfd(table, file);
	asymbol *stubs = NULL;

	if (!opened)
		return;

	struct bfd_symbols all = read_symbols(table, opened, false);
	struct bfd_symbols exported = read_symbols(table, opened, true);
	long stub_count = bfd_get_synthetic_symtab(opened, all.count, all.items, exported.count,
						   exported.items, &stubs);

	table->binary = opened;

	add_symbols(table, file, all, false);
	add_symbols(table, file, exported, true);
	vec_push(&table->allocations, stubs);
	for (long i = 0; i < stub_count; i++) {
		name_indirect_stub(table, &stubs[i]);
		add_symbol(table, &stubs[i], 0);
	}
}

static int compare_symbols(const void *left, const void *right)
{
	const struct pp_table_symbol *a = left, *b = right;

	return OP_COMPARE(a->vma, b->vma) ?: OP_COMPARE(b->sized, a->sized) ?:
	       OP_COMPARE(b->rank, a->rank) ?: OP_COMPARE(strlen(a->name), strlen(b->name)) ?: strcmp(a->name, b->name);
}

static uint32_t innermost_covering(const struct pp_table_symbol *symbols, uint32_t from,
				   uint64_t vma)
{
	while (from != OP_NO_ID && vma >= symbols[from].end)
		from = symbols[from].outer;
	return from;
}

/* Leaves the best name at each address, and drops the labels inside functions. */
static void settle(struct pp_symbol_table *table)
{
	struct pp_table_symbol *symbols = table->symbols.items;
	uint32_t kept = 0;

	vec_sort(&table->symbols, compare_symbols);
	vec_each(symbol, &table->symbols) {
		struct pp_table_symbol *last = kept ? &symbols[kept - 1] : NULL;

		if (symbol->end <= symbol->vma || (last && last->vma == symbol->vma))
			continue;
		if (last && !last->sized)
			last->end = OP_MIN(last->end, symbol->vma);
		symbol->outer = innermost_covering(symbols, kept - 1, symbol->vma);
		if (symbol->sized || symbol->outer == OP_NO_ID)
			symbols[kept++] = *symbol;
	}
	table->symbols.count = kept;
}

static void add_go_function(void *table, struct image_range range, const char *name)
{
	vec_push(&((struct pp_symbol_table *)table)->symbols,
		 (struct pp_table_symbol){ range.start, range.end, name, .sized = true });
}

void pp_symbol_table_load(struct pp_symbol_table *table, const struct pp_binary *binary)
{
	bfd *debug = binary->debug ? open_bfd(table, binary->debug) : NULL;

	add_binary(table, binary->file);
	if (debug)
		add_symbols(table, binary->debug, read_symbols(table, debug, false), false);
	else if (!image_file_section(binary->file, ".symtab"))
		image_go_functions_list(binary->file, add_go_function, table);
	settle(table);
}

void pp_symbol_table_free(struct pp_symbol_table *table)
{
	vec_each(file, &table->files)
		bfd_close(*file);
	vec_each(allocation, &table->allocations)
		free(*allocation);
	vec_free(&table->symbols);
	vec_free(&table->files);
	vec_free(&table->allocations);
}

uint32_t pp_symbol_table_find(const struct pp_symbol_table *table, uint64_t vma)
{
	uint32_t after = (uint32_t)vec_upper_bound(&table->symbols, vma, vma);

	return innermost_covering(table->symbols.items, after - 1, vma);
}
