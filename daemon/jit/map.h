/*
 * A process's perf map: lines of "START SIZE NAME" that a JIT appends. Each entry gets offsets of
 * its own in one image, so an address that is used again does not rename the samples that it had.
 */
#ifndef DAEMON_JIT_MAP_H
#define DAEMON_JIT_MAP_H

#include "daemon/space/address_space.h"

#define JIT_MAX_NAME_BYTES 4096
#define JIT_MAX_MAP_BYTES ((off_t)256 << 20)

struct jit_map {
	struct code *code;
	struct address_space *entries; /* a later one replaces what it overlaps */
	uint64_t bad_lines;
};

void jit_map_init(struct jit_map *map, uint32_t tgid, uint64_t time);
void jit_map_free(struct jit_map *map);

/* Takes the whole lines of `text`, which it changes, and returns their length. */
size_t jit_map_parse(struct jit_map *map, char *text, size_t size);

static inline const struct mapping *jit_map_find(const struct jit_map *map, uint64_t address)
{
	return address_space_find(map->entries, address, 0);
}

#endif
