/*
 * A process's perf map: lines of "START SIZE NAME" that a JIT appends. Each entry gets offsets of
 * its own in one image, so an address that is used again does not rename the samples that it had.
 */
#ifndef DAEMON_JIT_MAP_H
#define DAEMON_JIT_MAP_H

#include "daemon/space/code.h"

#define JIT_MAX_NAME_BYTES 4096
#define JIT_MAX_MAP_BYTES ((off_t)256 << 20)

struct jit_entry {
	uint64_t start;
	uint64_t end;
	uint64_t offset; /* of `start`, in the image */
};

struct jit_map {
	struct code *code;
	void *entries; /* a search tree; a later one replaces what it overlaps */
	uint64_t bad_lines;
};

void jit_map_init(struct jit_map *map, uint32_t tgid, uint64_t time);
void jit_map_free(struct jit_map *map);

/* No address has a name after this; what has been named keeps its name. */
void jit_map_forget(struct jit_map *map);

/* Whether its names, which are never dropped, have passed JIT_MAX_MAP_BYTES. */
bool jit_map_is_full(const struct jit_map *map);

/* Takes the whole lines of `text`, which it changes, and returns their length. */
size_t jit_map_parse(struct jit_map *map, char *text, size_t size);

const struct jit_entry *jit_map_find(const struct jit_map *map, uint64_t address);

#endif
