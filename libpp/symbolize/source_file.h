/* Finds and reads the source files that debug information names. */
#ifndef PP_SOURCE_FILE_H
#define PP_SOURCE_FILE_H

#include "libop/base/error.h"
#include "libop/base/file.h"
#include "libop/base/text.h"

#define PP_MAX_SOURCE_BYTES ((size_t)256 << 20)

struct pp_source_search {
	op_strings search_dirs;
	op_strings base_dirs; /* the first that a path starts with is cut off before searching */
	const op_strings *archives; /* are tried first; may be NULL */
	const struct op_notifier *notifier;
	size_t unreadable;
};

struct pp_source_name {
	const char *path;    /* as the compiler recorded it */
	const char *archive; /* of the binary, which is tried before the others; may be NULL */
};

struct pp_source_file {
	char *path;
	op_bytes text;
	struct stat status;
	bool is_borrowed; /* from another archive than that of the binary */
};

/* The error lists the paths that were tried. */
bool pp_source_file_read(struct pp_source_file *file, struct pp_source_name name,
			 const struct pp_source_search *search, struct op_error *err);
/* The same, but tells the notifier of the first few misses, and of a file that is newer than
 * `built`. */
bool pp_source_file_load(struct pp_source_file *file, struct pp_source_name name, uint64_t built,
			 struct pp_source_search *search);

void pp_source_file_free(struct pp_source_file *file);

#endif
