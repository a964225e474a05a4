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

static void list_candidates(op_strings *candidates, struct pp_source_name name,
			    const struct pp_source_search *search)
{
	const char *relative = without_base(name.path, &search->base_dirs);
	OP_AUTO_FREE char *within = op_path_within(name.path);

	vec_each(directory, &search->search_dirs)
		vec_push(candidates, concat(*directory, "/", relative + (*relative == '/'), NULL));
	if (name.archive)
		vec_push(candidates, concat(name.archive, within, NULL));
	for (size_t i = 0; search->archives && i < search->archives->count; i++) {
		if (search->archives->items[i] != name.archive)
			vec_push(candidates, concat(search->archives->items[i], within, NULL));
	}
	vec_push(candidates, xstrdup(name.path));
	for (size_t i = 0, count = candidates->count; i < count; i++) {
		if (strstr(candidates->items[i], "/../"))
			vec_push(candidates, without_detours(candidates->items[i]));
	}
}

/* For sources that have moved, where no --base-dirs says from where: the longest tail that is
 * there. */
static void add_by_tail(op_strings *candidates, const char *path,
			const struct pp_source_search *search)
{
	OP_AUTO_FREE char *within = op_path_within(path);

	for (const char *tail = within; *tail && (tail = strchr(tail + 1, '/'));) {
		vec_each(directory, &search->search_dirs) {
			OP_AUTO_FREE char *candidate = concat(*directory, tail, NULL);

			if (!access(candidate, F_OK))
				vec_push(candidates, xstrdup(candidate));
		}
	}
}

static bool is_borrowed(const char *path, struct pp_source_name name,
			const struct pp_source_search *search)
{
	OP_AUTO_FREE char *within = op_path_within(name.path);

	for (size_t i = 0; name.archive && search->archives && i < search->archives->count; i++) {
		const char *archive = search->archives->items[i],
			   *rest = op_skip_prefix(path, archive);

		if (rest && !strcmp(rest, within))
			return strcmp(archive, name.archive) != 0;
	}
	return false;
}

bool pp_source_file_read(struct pp_source_file *file, struct pp_source_name name,
			 const struct pp_source_search *search, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings candidates = { 0 };
	int errnum = ENOENT;

	list_candidates(&candidates, name, search);

	const size_t sure_count = candidates.count;

	if (!search->base_dirs.count)
		add_by_tail(&candidates, name.path, search);
	vec_each(candidate, &candidates) {
		file->text.count = 0;
		if (op_read_file(AT_FDCWD, *candidate, PP_MAX_SOURCE_BYTES, &file->text) &&
		    !stat(*candidate, &file->status)) {
			file->path = lrealpath(*candidate);
			file->is_borrowed = is_borrowed(*candidate, name, search);
			if (candidate >= candidates.items + sure_count)
				op_notify(search->notifier, "taking %s for %s", *candidate,
					  name.path);
			return true;
		}
		errnum = errno == ENOENT ? errnum : errno;
	}

	OP_AUTO_FREE char *tried = op_strings_join(&candidates, " or ");

	return op_fail(err, "cannot read %s: %s", tried, strerror(errnum));
}

bool pp_source_file_load(struct pp_source_file *file, struct pp_source_name name, uint64_t built,
			 struct pp_source_search *search)
{
	struct op_error err;

	if (!pp_source_file_read(file, name, search, &err)) {
		if (++search->unreadable <= MAX_UNREADABLE_WARNINGS)
			op_notify(search->notifier, "warning: %s", err.text);
		return false;
	}
	if (built && (uint64_t)file->status.st_mtime > built)
		op_notify(search->notifier,
			  "warning: %s is newer than the binary that was profiled, so samples may "
			  "be beside the wrong lines",
			  file->path);
	else if (file->is_borrowed)
		op_notify(search->notifier,
			  "warning: %s is from another archive than a binary that was built from "
			  "it, so samples may be beside the wrong lines",
			  file->path);
	return true;
}

void pp_source_file_free(struct pp_source_file *file)
{
	free(file->path);
	vec_free(&file->text);
}
