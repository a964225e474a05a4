#include "libpp/symbolize/symbolizer.h"

#include <inttypes.h>

#include "libimage/functions.h"
#include "libimage/segments.h"
#include "libimage/vmlinux.h"
#include "libpp/symbolize/code_file.h"
#include "libpp/symbolize/symbol_table.h"

/* Every image's first symbol. */
#define UNNAMED 0

static int compare_places(const void *a, const void *b)
{
	return OP_COMPARE(((const struct pp_place *)a)->offset,
			  ((const struct pp_place *)b)->offset);
}

static void keep_distinct(struct pp_resolved *resolved)
{
	struct pp_place *places = resolved->places.items;
	size_t kept = 0;

	vec_sort(&resolved->places, compare_places);
	vec_each(place, &resolved->places) {
		if (!kept || places[kept - 1].offset != place->offset)
			places[kept++] = *place;
	}
	resolved->places.count = kept;
}

/* `id` remembers the symbol's position from one place to the next; it starts as UNNAMED. */
static uint32_t symbol_once(struct pp_resolved *resolved, uint32_t *id, struct pp_symbol symbol,
			    struct op_pool *pool)
{
	if (*id == UNNAMED) {
		*id = (uint32_t)resolved->symbols.count;
		symbol.name = op_pool_intern(pool, symbol.name);
		vec_push(&resolved->symbols, symbol);
	}
	return *id;
}

static void name_from_session(struct pp_resolved *resolved, const struct db_image *image,
			      struct op_pool *pool)
{
	OP_AUTO_FREE uint32_t *ids = XCNEWVEC(uint32_t, image->symbols.count);

	vec_each(place, &resolved->places) {
		size_t after = vec_upper_bound(&image->symbols, offset, place->offset);
		const struct db_symbol *stored = after ? &image->symbols.items[after - 1] : NULL;

		if (place->symbol != UNNAMED || !stored ||
		    place->offset - stored->offset >= stored->size)
			continue;

		struct pp_symbol symbol = { .name = stored->name,
					    .size = stored->size,
					    .is_in_file = place->is_in_file,
					    .vma = place->vma - (place->offset - stored->offset) };

		place->symbol = symbol_once(resolved, &ids[after - 1], symbol, pool);
	}
}

static void name_from_file(struct pp_resolved *resolved, const struct pp_code_file *file,
			   struct op_pool *pool)
{
	OP_CLEANUP(pp_symbol_table_free) struct pp_symbol_table table = { 0 };

	pp_symbol_table_load(&table, &file->binary);

	OP_AUTO_FREE uint32_t *ids = XCNEWVEC(uint32_t, table.symbols.count);

	vec_each(place, &resolved->places) {
		place->is_in_file = image_segments_vaddr(&file->layout, place->offset, &place->vma);

		uint32_t found =
			place->is_in_file ? pp_symbol_table_find(&table, place->vma) : OP_NO_ID;

		if (found >= table.symbols.count)
			continue;

		const struct pp_table_symbol *entry = &table.symbols.items[found];
		struct pp_symbol symbol = { .name = entry->name,
					    .vma = entry->vma,
					    .size = entry->end - entry->vma,
					    .is_local = entry->is_local,
					    .is_in_file = true };

		place->symbol = symbol_once(resolved, &ids[found], symbol, pool);
	}
}

static bool has_unnamed(const struct pp_resolved *resolved)
{
	vec_each(place, &resolved->places) {
		if (place->symbol == UNNAMED && place->is_in_file)
			return true;
	}
	return false;
}

/* Stripped code gets a row for each function, named by its address: "libfoo.so+0x1a40". */
static void name_by_address(struct pp_resolved *resolved, const struct db_image *image,
			    const struct image_file *file, struct op_pool *pool)
{
	image_ranges functions = { 0 };

	image_functions_load(file, &functions);

	OP_AUTO_FREE uint32_t *ids = XCNEWVEC(uint32_t, functions.count);

	vec_each(place, &resolved->places) {
		size_t after = place->symbol == UNNAMED && place->is_in_file
				       ? vec_upper_bound(&functions, start, place->vma)
				       : 0;
		const struct image_range *range = after ? &functions.items[after - 1] : NULL;

		if (!range || place->vma >= range->end)
			continue;

		OP_AUTO_FREE char *name =
			op_format("%s+%#" PRIx64, lbasename(image->key.name), range->start);
		struct pp_symbol symbol = { name, range->start, range->end - range->start,
					    .is_in_file = true, .is_nameless = true };

		place->symbol = symbol_once(resolved, &ids[after - 1], symbol, pool);
	}
	vec_free(&functions);
}

static void find_lines(struct pp_resolved *resolved, struct pp_code_file *file,
		       enum pp_line_detail detail, const struct op_notifier *notifier,
		       struct op_pool *pool)
{
	pp_queries queries = { 0 };
	uint64_t bias;
	Dwarf *dwarf = pp_code_file_dwarf(file, &bias, notifier);

	if (!dwarf)
		return;
	vec_each(symbol, &resolved->symbols) {
		if (detail != PP_NO_LINES && symbol->is_in_file)
			vec_push(&queries,
				 (struct pp_query){ symbol->vma + bias, true, &symbol->line });
	}
	for (size_t i = 0; i < resolved->places.count; i++) {
		struct pp_place *place = &resolved->places.items[i];
		struct pp_query query = { place->vma + bias, false,
					  detail == PP_ALL_LINES ? &place->line : NULL,
					  resolved->inlines.count ? &resolved->inlines.items[i]
								  : NULL };

		if (place->is_in_file && (query.line || query.inlines))
			vec_push(&queries, query);
	}
	if (pp_lines_resolve(dwarf, &queries, pool))
		op_notify(notifier,
			  "warning: some .dwo files of %s are missing, so their inlined functions "
			  "are not shown",
			  file->binary.file->path);
	vec_free(&queries);
}

void pp_resolve(struct pp_resolved *resolved, const struct db_image *image,
		struct pp_finder *finder, enum pp_line_detail lines, bool inlines,
		struct op_pool *pool)
{
	OP_CLEANUP(pp_code_file_close) struct pp_code_file file;
	const struct pp_binary *binary = &file.binary;

	keep_distinct(resolved);
	vec_each(place, &resolved->places)
		place->vma = place->offset;
	vec_push(&resolved->symbols, (struct pp_symbol){ 0 });
	resolved->mtime = image->mtime;

	pp_code_file_open(&file, image, finder);
	if (file.layout.count)
		name_from_file(resolved, &file, pool);
	name_from_session(resolved, image, pool);
	if (has_unnamed(resolved) && !image->key.classic_time)
		name_by_address(resolved, image, binary->file, pool);

	if (inlines)
		vec_extend(&resolved->inlines, resolved->places.count);
	if (inlines || lines != PP_NO_LINES)
		find_lines(resolved, &file, lines, finder->notifier, pool);
	resolved->is_missing = !binary->file && image->key.kind == DB_IMAGE_FILE;
	if (binary->file) {
		const char *ident = elf_getident(binary->file->elf, NULL);

		resolved->is_narrow = ident[EI_CLASS] == ELFCLASS32;
		resolved->is_big_endian = ident[EI_DATA] == ELFDATA2MSB;
	}
	if (binary->file && !binary->is_stored_copy) {
		resolved->found_at = op_pool_intern(pool, binary->file->path);
		resolved->mtime = OP_MAX(image->mtime, (uint64_t)binary->file->status.st_mtime);
	}
}

void pp_resolved_free(struct pp_resolved *resolved)
{
	vec_each(chain, &resolved->inlines)
		vec_free(chain);
	vec_free(&resolved->inlines);
	vec_free(&resolved->places);
	vec_free(&resolved->symbols);
}
