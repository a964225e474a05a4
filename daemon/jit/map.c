#include "daemon/jit/map.h"

void jit_map_init(struct jit_map *map, uint32_t tgid, uint64_t time)
{
	/* The time tells it from an earlier process with that ID. */
	*map = (struct jit_map){ code_new(&(struct db_image_key){ DB_IMAGE_JIT, "[jit]",
								  .tgid = tgid, .start = time }),
				 address_space_new(0, NULL, NULL) };
}

void jit_map_free(struct jit_map *map)
{
	address_space_free(map->entries);
	code_release(map->code);
}

static bool take_number(char **line, uint64_t *number)
{
	const char *word = strsep(line, " \t");

	if (*line)
		*line += strspn(*line, " \t");
	return *line && op_parse_u64(word, 16, number);
}

static bool add_line(struct jit_map *map, char *line)
{
	struct name_table *names = &map->code->names;
	uint64_t start, size;

	if (!take_number(&line, &start) || !take_number(&line, &size) || !*line ||
	    start + size < start || size > UINT32_MAX - names->end)
		return false;
	if (!size)
		return true;
	line[strnlen(line, JIT_MAX_NAME_BYTES)] = '\0';
	name_table_add(names, (uint32_t)names->end, line, 0);
	address_space_map(map->entries,
			  (struct mapping){ start, start + size, names->end, .code = map->code });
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
	address_space_forget(map->entries, 0);
	return (size_t)(line - text);
}
