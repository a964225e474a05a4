/*
 * The kernel takes 70 ms to write out its names, more than all else in a short recording. So root
 * keeps them, as offsets, in /run/oprofile-ng until the next boot. `root` is "" but in tests.
 */
#ifndef DAEMON_KERNEL_NAME_CACHE_H
#define DAEMON_KERNEL_NAME_CACHE_H

#include "daemon/space/name_table.h"

/* Into an empty table. */
bool name_cache_load(const char *root, struct name_table *table);

/* If it can. */
void name_cache_store(const char *root, const struct name_table *table);

#endif
