#include "libpp/symbolize/source_file.h"

#include <errno.h>
#include <fcntl.h>

/* A library with debug information but no sources here would fill the screen. */
#define MAX_UNREADABLE_WARNINGS 3

static const char *without_base(const char *path, const op_strings *base_dirs)
{
	vec_each(base, base_dirs) {
		const char *rest = op_skip_prefix(path, *base);

		if (rest)
			return rest;
	}
	return path;
}

/* "build/../src/a.c" must be found though the build directory has gone. */
static char *without_detours(const char *path)
{
	char *plain = xstrdup(path);

	for (char *up = plain; (up = strstr(up, "/../"));) {
		char *name = up;

		while (name > plain && name[-1] != '/')
			name--;
		if (name == up || *name == '.') {
			up++;
		} else {
			memmove(name, up + 4, strlen(up + 4) + 1);
			up = plain;
		}
	}
	return plain;
}

bool pp_source_file_read(struct pp_source_file *file, const char *recorded_path,
			 const struct pp_source_search *search, struct op_error *err)
{
	const char *relative = without_base(recorded_path, &search->base_dirs);
	OP_CLEANUP(op_strings_free) op_strings candidates = { 0 };
	OP_AUTO_FREE char *within = op_path_within(recorded_path);
	int errnum = ENOENT;

	vec_each(directory, &search->search_dirs)
		vec_push(&candidates, concat(*directory, "/", relative + (*relative == '/'), NULL));
	for (size_t i = 0; search->archives && i < search->archives->count; i++)
		vec_push(&candidates, concat(search->archives->items[i], within, NULL));
	vec_push(&candidates, xstrdup(recorded_path));
	for (size_t i = 0, count = candidates.count; i < count; i++) {
		if (strstr(candidates.items[i], "/../"))
			vec_push(&candidates, without_detours(candidates.items[i]));
	}
	vec_each(candidate, &candidates) {
		file->text.count = 0;
		if (op_read_file(AT_FDCWD, *candidate, PP_MAX_SOURCE_BYTES, &file->text) &&
		    !stat(*candidate, &file->status)) {
			file->path = lrealpath(*candidate);
			return true;
		}
		errnum = errno == ENOENT ? errnum : errno;
	}

	OP_AUTO_FREE char *tried = op_strings_join(&candidates, " or ");

	return op_fail(err, "cannot read %s: %s", tried, strerror(errnum));
}

bool pp_source_file_load(struct pp_source_file *file, const char *recorded_path, uint64_t built,
			 struct pp_source_search *search)
{
	struct op_error err;

	if (!pp_source_file_read(file, recorded_path, search, &err)) {
		if (++search->unreadable <= MAX_UNREADABLE_WARNINGS)
			op_notify(search->notifier, "warning: %s", err.text);
		return false;
	}
	if (built && (uint64_t)file->status.st_mtime > built)
		op_notify(search->notifier,
			  "warning: %s is newer than the binary that was profiled, so samples may "
			  "be beside the wrong lines",
			  file->path);
	return true;
}

void pp_source_file_free(struct pp_source_file *file)
{
	free(file->path);
	vec_free(&file->text);
}
