/* What every source yields: samples, and the changes to processes that give them their meaning. */
#ifndef DAEMON_RECORD_H
#define DAEMON_RECORD_H

#include "libdb/run.h"
#include "libop/base/image_id.h"

/* Innermost first, beginning with the interrupted address. */
struct raw_frames {
	const uint64_t *addresses;
	size_t count;
	bool is_cut; /* there were more */
};

/* It all points into the source's ring. */
struct raw_stack {
	struct raw_frames kernel;
	struct raw_frames user;	   /* by frame pointers; empty if the task has no user half */
	const uint64_t *registers; /* the user's, by DWARF number; or NULL */
	const uint8_t *memory;	   /* from the user's stack pointer upwards */
	size_t memory_size;
};

/* Times are CLOCK_MONOTONIC nanoseconds. */
struct sample {
	uint64_t time;
	uint64_t pc;
	uint32_t tgid;
	uint32_t tid;
	uint32_t cpu;
	uint32_t event; /* its position among the run's events */
	bool in_kernel;
	const struct raw_stack *stack; /* NULL unless stacks are recorded */
	uint64_t cgroup;	       /* its ID, if that was asked for */
};

enum change_kind {
	CHANGE_FORK, /* a new thread, and a new process if its tgid is not its parent's */
	CHANGE_EXEC,
	CHANGE_NAME,
	CHANGE_MAP, /* of code; after an exec the first file is the executable */
	CHANGE_EXIT,
};

struct change {
	enum change_kind kind;
	uint64_t time;
	uint32_t tgid;
	uint32_t tid;
	const char *name; /* the thread's, or the mapping's path */
	uint32_t parent_tgid;
	uint32_t parent_tid;
	uint64_t start;
	uint64_t length;
	uint64_t file_off;
	struct op_image_id build_id; /* if the kernel gave it; else there is an inode */
	uint64_t inode;
	bool is_scanned; /* found in /proc: it happened at some time before `time` */
};

/* Changes arrive in time order, and before the samples that depend on them. Samples have no order.
 */
struct sink {
	void (*change)(void *context, const struct change *change);
	void (*sample)(void *context, const struct sample *sample);
	/* DB_LOST_MAP_RECORDS with a count of 0 means that some may have been lost. */
	void (*lost)(void *context, enum db_loss reason, uint64_t count);
	void *context;
};

#endif
