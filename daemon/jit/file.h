/* Follows the file /tmp/perf-PID.map of a process, as that process sees it. */
#ifndef DAEMON_JIT_FILE_H
#define DAEMON_JIT_FILE_H

#include <time.h>

#include "daemon/jit/map.h"

#define JIT_TAIL_BYTES 64

struct jit_file {
	int tmp_fd; /* held, since a container's goes with its last process */
	char name[32];
	uid_t owner;
	time_t not_before;
	off_t done;
	uint64_t change_ns;
	char tail[JIT_TAIL_BYTES]; /* what lay before `done`, to notice a rewrite */
	bool has_loose_end;
	const char *refusal; /* why a file that is there is not used, or NULL */
};

/* `born` is when the program started, or 0 if that was not seen. */
void jit_file_open(struct jit_file *file, uint32_t tgid, uint64_t born);
void jit_file_close(struct jit_file *file);

/* Adds what is new, and returns whether there was anything. */
bool jit_file_read(struct jit_file *file, struct jit_map *map);

#endif
