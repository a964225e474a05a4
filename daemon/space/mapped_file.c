#include "daemon/space/mapped_file.h"

#include <inttypes.h>

#include "libop/base/text.h"

static bool is_wanted(const struct image_file *file, const struct mapped_file *wanted)
{
	/* Not the device: on overlayfs and btrfs, stat gives another than the mapping has. */
	if (!wanted->id.size)
		return file->status.st_ino == wanted->inode;

	struct op_image_id id = image_file_id(file);

	return op_image_id_equal(&id, &wanted->id);
}

struct image_file *mapped_file_open(const struct mapped_file *wanted)
{
	OP_CLEANUP(op_strings_free) op_strings ways = { 0 };

	/* The first needs privilege, and all but the last need the process to be there still. */
	vec_push(&ways, op_format("/proc/%u/map_files/%" PRIx64 "-%" PRIx64, wanted->tgid,
				  wanted->start, wanted->end));
	vec_push(&ways, op_format("/proc/%u/root%s", wanted->tgid, wanted->path));
	vec_push(&ways, op_format("/proc/%u/exe", wanted->tgid));
	vec_push(&ways, xstrdup(wanted->path));
	vec_each(way, &ways) {
		struct image_file *file = image_file_open(*way);

		if (file && is_wanted(file, wanted))
			return file;
		image_file_close(file);
	}
	return NULL;
}

static bool is_system_path(const char *path)
{
	static const char *const prefixes[] = { "/usr/bin/",   "/usr/sbin/", "/usr/lib",
						"/usr/share/", "/bin/",	     "/sbin/",
						"/lib" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (op_skip_prefix(path, prefixes[i]))
			return true;
	}
	return false;
}

bool mapped_file_is_packaged(const struct image_file *file, const char *path)
{
	struct stat ours;

	/* Packages hold times in whole seconds; what "make install" put there has a fraction. */
	return is_system_path(path) && !file->status.st_mtim.tv_nsec && !stat(path, &ours) &&
	       ours.st_ino == file->status.st_ino && ours.st_size == file->status.st_size &&
	       ours.st_mtime == file->status.st_mtime;
}
