#include "daemon/jit/map.h"

#include <search.h>

void jit_map_init(struct jit_map *map, uint32_t tgid, uint64_t time)
{
	/* The time tells it from an earlier process with that ID. */
	*map = (struct jit_map){ code_new(
		&(struct db_image_key){ DB_IMAGE_JIT, "[jit]", .tgid = tgid, .start = time }) };
}

void jit_map_forget(struct jit_map *map)
{
	tdestroy(map->entries, free);
	map->entries = NULL;
}

bool jit_map_is_full(const struct jit_map *map)
{
	const struct name_table *names = &map->code->names;

	return names->text.count + names->entries.count * sizeof(struct name_entry) >
	       JIT_MAX_MAP_BYTES;
}

void jit_map_free(struct jit_map *map)
{
	jit_map_forget(map);
	code_release(map->code);
}

/* Entries that overlap are equal. */
static int compare_entries(const void *left, const void *right)
{
	const struct jit_entry *a = left, *b = right;

	return (a->start >= b->end) - (a->end <= b->start);
}

static struct jit_entry *find_overlap(const struct jit_map *map, uint64_t start, uint64_t end)
{
	struct jit_entry **node =
		tfind(&(struct jit_entry){ start, end }, &map->entries, compare_entries);

	return node ? *node : NULL;
}

const struct jit_entry *jit_map_find(const struct jit_map *map, uint64_t address)
{
	return find_overlap(map, address, address + 1);
}

static void insert(struct jit_map *map, struct jit_entry entry)
{
	if (entry.start < entry.end &&
	    !tsearch(xmemdup(&entry, sizeof(entry), sizeof(entry)), &map->entries, compare_entries))
		xmalloc_failed(sizeof(entry));
}

static void replace_range(struct jit_map *map, struct jit_entry entry)
{
	for (struct jit_entry *old; (old = find_overlap(map, entry.start, entry.end)); free(old)) {
		tdelete(old, &map->entries, compare_entries);
		insert(map, (struct jit_entry){ old->start, entry.start, old->offset });
		insert(map, (struct jit_entry){ entry.end, old->end,
						old->offset + entry.end - old->start });
	}
	insert(map, entry);
}

static bool take_number(char **line, uint64_t *number)
{
	const char *word = strsep(line, " \t");

	if (*line)
		*line += strspn(*line, " \t");
	return *line && op_parse_u64(word, 16, number);
}

/* A JVM writes its whole map again at each request. */
static bool is_known(const struct jit_map *map, uint64_t start, uint64_t size, const char *name)
{
	const struct jit_entry *entry = jit_map_find(map, start);
	struct db_symbol symbol;

	return entry && entry->start == start && entry->end == start + size &&
	       name_table_find(&map->code->names, entry->offset, &symbol) &&
	       !strcmp(symbol.name, name);
}

static bool add_line(struct jit_map *map, char *line)
{
	struct name_table *names = &map->code->names;
	uint64_t start, size;

	if (!take_number(&line, &start) || !take_number(&line, &size) || !*line ||
	    start + size < start || size > UINT32_MAX - names->end)
		return false;
	line[strnlen(line, JIT_MAX_NAME_BYTES)] = '\0';
	if (!size || is_known(map, start, size, line))
		return true;
	name_table_add(names, (uint32_t)names->end, line, 0);
	replace_range(map, (struct jit_entry){ start, start + size, names->end });
	names->end += size;
	return true;
}

size_t jit_map_parse(struct jit_map *map, char *text, size_t size)
{
	char *line = text;

	for (char *end; (end = memchr(line, '\n', size - (size_t)(line - text))); line = end + 1) {
		*end = '\0';
		line = op_trim(line);
		map->bad_lines += *line && !add_line(map, line);
	}

	return (size_t)(line - text);
}
