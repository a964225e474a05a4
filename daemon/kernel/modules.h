/*
 * The loaded modules and BPF programs. The kernel sends no record when one comes or goes, so we
 * compare what was loaded before a sample with what is loaded after it, and name it only if that
 * leaves no doubt.
 */
#ifndef DAEMON_MODULES_H
#define DAEMON_MODULES_H

#include "daemon/space/code.h"

/* A module's code; while it is being loaded, its init code is a second one. */
struct module {
	uint64_t start;
	uint64_t size;
	uint32_t offset; /* of `start`, in the image */
	struct code *code;
};

typedef VEC(struct module) module_list; /* by address */

struct modules {
	const char *root; /* in front of /proc and /sys; "" but in tests */
	module_list before;
	module_list now;
	uint64_t before_time;
	uint64_t now_time;
};

/* Looks again if `time` is after the last look. NULL if there is no module there, or a doubt. */
const struct module *modules_find(struct modules *modules, uint64_t address, uint64_t time);

void modules_free(struct modules *modules);

/* The build ID in a sysfs file of notes. */
struct op_image_id kernel_notes_id(const char *path);

#endif
