/*
 * Counts and everything that they refer to, in memory. A flush, a per-image file and a whole
 * session are all one of these: each stands alone, and any two can be summed. Events, images and
 * contexts are held once each and named by position; positions mean nothing outside their db_data.
 * A zeroed one is empty.
 */
#ifndef DB_DATA_H
#define DB_DATA_H

#include "libdb/run.h"
#include "libop/base/image_id.h"
#include "libop/base/pool.h"
#include "libop/events/event.h"

/* A process, thread or CPU by which the counts are not separated. */
#define DB_ALL UINT32_MAX

#define DB_KERNEL_NAME "/proc/kallsyms"
#define DB_NO_VMLINUX_NAME "/no-vmlinux"

/* The kind says what an offset is counted from. The numbers are stored: add at the end. */
enum db_image_kind {
	DB_IMAGE_FILE,	 /* the start of the file */
	DB_IMAGE_KERNEL, /* _stext */
	DB_IMAGE_MODULE, /* the start of the module's code in memory */
	DB_IMAGE_VDSO,	 /* the start of the vDSO */
	DB_IMAGE_ANON,	 /* the start of the region */
	DB_IMAGE_OPAQUE, /* nothing: only a name is known, and offsets are 0 */
	DB_IMAGE_JIT,	 /* nothing: each function has been given offsets of its own */
	DB_IMAGE_KIND_COUNT
};

struct db_image_key {
	enum db_image_kind kind;
	const char *name;
	struct op_image_id id;
	/* Anonymous regions only; the end is the last byte. */
	uint32_t tgid;
	uint64_t start;
	uint64_t end;
	/* OProfile's sessions have no IDs, and know an image by its time. This is that, plus one.
	 */
	uint64_t classic_time;
};

/* A name taken while recording, for code that has no file to read it from later. */
struct db_symbol {
	uint64_t offset;
	uint64_t size;
	const char *name;
};

struct db_count {
	uint64_t offset;
	uint64_t count;
	uint32_t context;
};

struct db_image {
	struct db_image_key key;
	uint64_t mtime; /* seconds; 0: not known */
	VEC(struct db_symbol) symbols;
	VEC(struct db_count) counts; /* a key may repeat until db_image_normalize */
};

/* The numbers are stored. */
enum db_calls {
	DB_NO_CALLS,
	DB_STACKS, /* its samples are among the stacks too */
	DB_ARCS,   /* its "stacks" are the original's pairs of caller and callee, and no samples */
	DB_CALLS_COUNT
};

/* All of a count's key but the place in the code. */
struct db_context {
	uint32_t event;
	uint32_t application; /* an image */
	uint32_t tgid;
	uint32_t tid;
	uint32_t cpu;
	const char *thread_name; /* "" unless threads are separated */
	enum db_calls calls;
	const char *cgroup;  /* "" or NULL unless cgroups are separated */
	struct op_span time; /* of its slice, if a reader was asked to keep those apart */
};

/* The image of the root above every stack that was cut. */
#define DB_TRUNCATED UINT32_MAX

/* A frame below its caller. A caller's offset is that of the last byte of its call. */
struct db_node {
	uint64_t offset;
	uint32_t image;
	uint32_t parent; /* an earlier node, or OP_NO_ID */
};

struct db_stack {
	uint64_t count;
	uint32_t node; /* the innermost frame */
	uint32_t context;
};

struct db_data {
	VEC(struct db_run) runs;
	op_events events;
	VEC(struct db_image) images;
	VEC(struct db_context) contexts;
	VEC(struct db_node) nodes;
	VEC(struct db_stack) stacks; /* a key may repeat until db_data_normalize_stacks */
	struct op_pool strings;	     /* so keys compare and hash their names as pointers */
	struct op_index image_index;
	struct op_index context_index;
	struct op_index node_index;
};

/* Leaves it empty and usable. */
void db_data_free(struct db_data *data);

/* These copy what they are given, and return the position that it has or already had. */
uint32_t db_data_add_event(struct db_data *data, const struct op_event *event);
uint32_t db_data_add_image(struct db_data *data, const struct db_image_key *key, uint64_t mtime);
uint32_t db_data_add_context(struct db_data *data, const struct db_context *context);

/* Of two reports of one run, the later revision stays. */
void db_data_add_run(struct db_data *data, const struct db_run *run);
void db_data_add_symbol(struct db_data *data, uint32_t image, struct db_symbol symbol);

static inline void db_data_add_count(struct db_data *data, uint32_t image, struct db_count count)
{
	vec_push(&data->images.items[image].counts, count);
}

/* These add an image with its names, or a context, of `from`, and return its position in `into`. */
uint32_t db_data_import_names(struct db_data *into, const struct db_data *from, uint32_t image);
uint32_t db_data_import_context(struct db_data *into, const struct db_data *from, uint32_t id);

/* Adds one image of `from`, with the events and applications that its counts need. */
void db_data_merge_image(struct db_data *into, const struct db_data *from, uint32_t image);

/* Adds the runs and events of `from`. */
void db_data_merge_header(struct db_data *into, const struct db_data *from);

/* Sorts counts by context and offset, and symbols by offset, and joins those that repeat. */
void db_image_normalize(struct db_image *image);
uint64_t db_image_samples(const struct db_image *image);

#endif
