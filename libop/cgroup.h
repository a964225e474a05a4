/* Control groups of version 2. A cgroup's name is its path from the top of their file system. */
#ifndef OP_CGROUP_H
#define OP_CGROUP_H

#include <stdint.h>

#include "libop/base/error.h"
#include "libop/base/vec.h"

/* The directory of a cgroup that is given by name or as a directory, for the caller to free; or
 * NULL. */
char *op_cgroup_directory(const char *name, struct op_error *err);

/*
 * perf_events knows no cgroup until some controller has been enabled once since the boot, as
 * systemd does. If none is enabled, this switches one on and off again.
 */
void op_cgroups_prepare(void);

/* Makes a cgroup below our own and moves the process into it. Returns its directory, or NULL. */
char *op_cgroup_make_for(pid_t pid, struct op_error *err);

/* Moves what is still in it up, and removes it. */
void op_cgroup_remove(const char *directory);

/* Names by the IDs that samples carry. A zeroed one is empty. */
struct op_cgroup_names {
	VEC(struct op_cgroup_name {
		uint64_t id;
		char *name;
	}) list; /* by ID */
};

/* Valid until the next call. One that has gone already is named by its number. */
const char *op_cgroup_name(struct op_cgroup_names *names, uint64_t id);
void op_cgroup_names_free(struct op_cgroup_names *names);

#endif
