/* opcontrol's saved settings, and the KEY=value file that holds them. */
#ifndef OP_SETTINGS_DAEMONRC_H
#define OP_SETTINGS_DAEMONRC_H

#include "libop/base/text.h"
#include "libop/events/spec.h"
#include "libop/settings/recording.h"
#include "libop/settings/timeline.h"

#define OP_DAEMONRC "daemonrc"
/* What was changed while a daemon ran; it replaces the other once that daemon has gone. */
#define OP_DAEMONRC_NEW "daemonrc_new"

/* A zeroed one holds the defaults. It owns its strings. */
struct op_daemonrc {
	char *session_dir; /* NULL: OP_SESSION_DIR */
	op_event_specs events;
	uint64_t frequency;
	struct op_separation separation;
	char *vmlinux; /* NULL: kallsyms */
	struct op_kernel_range kernel_range;
	op_strings images; /* empty: all */
	struct op_buffer_sizes buffers;
	struct op_stack_settings stacks;
	struct op_timeline timeline;
	enum op_source_kind source;
	char *cgroup;		  /* NULL: all */
	char *group;		  /* that may read the profiles; NULL: none */
	op_strings foreign_lines; /* with keys that we do not know; they are written back */
};

void op_daemonrc_free(struct op_daemonrc *settings);

/* Into default settings. `text` is changed; errors name `path` and the line. */
bool op_daemonrc_parse(struct op_daemonrc *settings, char *text, const char *path,
		       struct op_error *err);

/* A file that is not there leaves the defaults. */
bool op_daemonrc_read(struct op_daemonrc *settings, const char *path, struct op_error *err);

/* Replaces the file in one step. */
bool op_daemonrc_write(const struct op_daemonrc *settings, const char *path, struct op_error *err);

static inline const char *op_daemonrc_session_dir(const struct op_daemonrc *settings)
{
	return settings->session_dir ?: OP_SESSION_DIR;
}

#endif
