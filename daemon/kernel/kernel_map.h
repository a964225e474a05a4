/*
 * From a kernel address to an image and an offset in it. Only offsets leave here, so a session does
 * not give away where the kernel was loaded, and it is still right after a reboot.
 */
#ifndef DAEMON_KERNEL_MAP_H
#define DAEMON_KERNEL_MAP_H

#include "daemon/space/code.h"
#include "libop/settings/recording.h"

struct kernel_config {
	const char *root;    /* in front of /proc and /sys; NULL but in tests */
	const char *vmlinux; /* an absolute path, OP_NO_VMLINUX, or NULL for kallsyms */
	struct op_kernel_range range;
};

struct kernel_map;

/* The config's strings and the notifier must outlive it. */
struct kernel_map *kernel_map_new(const struct kernel_config *config,
				  const struct op_notifier *notifier);
void kernel_map_free(struct kernel_map *map);

/* Reading the names can take 70 ms. Unless this is called, the first lookup does it. */
void kernel_map_load(struct kernel_map *map);

struct code *kernel_map_find(struct kernel_map *map, uint64_t address, uint64_t time,
			     uint64_t *offset);

/* The kernel itself, as the application of its own threads. */
struct code *kernel_map_core(struct kernel_map *map);

#endif
