/* The vDSO has no file, so it is copied out of memory into one. */
#ifndef DAEMON_VDSO_H
#define DAEMON_VDSO_H

#include "daemon/source/record.h"
#include "libimage/elf_file.h"

/* Whether a process with its vDSO at `start` has the same one as we have. */
bool vdso_is_ours(uint64_t start);

/* NULL if it cannot be read. */
struct image_file *vdso_open(const struct change *map);

#endif
