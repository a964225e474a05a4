/* The choices about a recording that operf, opcontrol and oprofiled have in common. */
#ifndef OP_RECORDING_H
#define OP_RECORDING_H

#include <stdint.h>
#include <sys/types.h>

#include "libop/base/error.h"

/* The vmlinux setting that leaves kernel code unnamed. */
#define OP_NO_VMLINUX "none"
#define OP_KALLSYMS "/proc/kallsyms"

enum op_source_kind {
	OP_SOURCE_AUTO,
	OP_SOURCE_DRIVER,
	OP_SOURCE_PERF,
	OP_SOURCE_PTRACE,
};

bool op_source_parse(const char *name, enum op_source_kind *kind, struct op_error *err);
const char *op_source_name(enum op_source_kind kind);

struct op_separation {
	bool library;
	bool kernel; /* implies library */
	bool thread;
	bool cpu;
	bool cgroup;
};

/* Each is 0 for the default. A word is 8 bytes. */
struct op_buffer_sizes {
	uint64_t total_words;	  /* for all CPUs together */
	uint64_t watershed_words; /* the collector is woken when this much of the total is left */
	uint64_t cpu_samples;	  /* the least for one CPU */
};

#define OP_DEFAULT_BUFFER_WORDS 131072
#define OP_MAX_BUFFER_SIZE (1 << 27)

enum op_unwind {
	OP_UNWIND_AUTO,
	OP_UNWIND_FP,
	OP_UNWIND_CFI,
};

#define OP_MAX_STACK_DEPTH 4096
#define OP_MAX_STACK_BYTES (1 << 20)

/* Zeroed: no stacks, and the defaults for them. */
struct op_stack_settings {
	uint64_t depth; /* callers */
	enum op_unwind unwind;
	uint64_t copy_bytes;
};

/* The values of --callgraph, --unwind and --stack-size. One that is NULL stays as it is. */
bool op_stack_settings_parse(const char *const texts[3], struct op_stack_settings *settings,
			     struct op_error *err);
const char *op_unwind_name(enum op_unwind unwind);

/* Both 0: not given. */
struct op_kernel_range {
	uint64_t start;
	uint64_t end;
};

/* A list of none, lib, library, kernel, thread, cpu, cgroup and all, applied left to right. */
bool op_separation_parse(const char *list, struct op_separation *separation, struct op_error *err);

/* START,END in hex. */
bool op_kernel_range_parse(const char *text, struct op_kernel_range *range, struct op_error *err);

/* The real path of a --vmlinux, for the caller to free; or NULL. */
char *op_vmlinux_path(const char *path, struct op_error *err);

/* The three sizes in the order of the struct. One that is NULL stays as it is. */
bool op_buffer_sizes_parse(const char *const texts[3], struct op_buffer_sizes *sizes,
			   struct op_error *err);

/* A whole number up to `limit`; `what` names it in the error. */
bool op_setting_number(const char *what, const char *text, uint64_t limit, uint64_t *value,
		       struct op_error *err);

/* By name or number. */
bool op_group_parse(const char *name, gid_t *group, struct op_error *err);

#endif
