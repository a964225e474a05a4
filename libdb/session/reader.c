#include "libdb/session/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>

#include "libdb/classic/session.h"
#include "libdb/session/manifest.h"
#include "libdb/stacks.h"

struct snapshot {
	int session_fd;
	struct db_manifest manifest;
	struct db_data data;
	struct db_data open_slice;
	op_strings damage;
	bool file_missing;
};

static void snapshot_free(struct snapshot *snapshot)
{
	db_manifest_free(&snapshot->manifest);
	db_data_free(&snapshot->data);
	db_data_free(&snapshot->open_slice);
	op_strings_free(&snapshot->damage);
}

static bool is_wanted(const struct db_manifest *manifest, const struct db_file *file,
		      const struct db_filter *filter)
{
	const struct db_image *images = manifest->header.images.items;

	vec_each(application, &file->applications) {
		if (!filter || filter->wants(filter->context, &images[*application].key,
					     &images[file->image].key))
			return true;
	}
	return !file->applications.count && (!filter || filter->wants_stacks);
}

static void load_journal(struct snapshot *snapshot)
{
	struct op_error err;
	size_t damaged = 0;

	if (!db_manifest_load_journal(snapshot->session_fd, &snapshot->manifest,
				      &snapshot->open_slice, &damaged, &err)) {
		snapshot->file_missing |= err.errnum == ENOENT;
		vec_push(&snapshot->damage,
			 op_format("%s; the latest samples may be missing", err.text));
	}
	if (!db_slice_run(&snapshot->open_slice))
		db_data_take(&snapshot->data, &snapshot->open_slice);
	if (damaged)
		vec_push(&snapshot->damage,
			 op_format("journal.%" PRIu64
				   " is damaged in %zu place%s; the samples there "
				   "are missing",
				   snapshot->manifest.serial, damaged, op_plural(damaged)));
}

/* Takes over `path`. */
static void load_file(struct snapshot *snapshot, char *path, uint64_t count, const char *what)
{
	struct op_error err;

	if (!db_manifest_load_file(snapshot->session_fd, path, &snapshot->data, &err)) {
		snapshot->file_missing |= err.errnum == ENOENT;
		vec_push(&snapshot->damage,
			 op_format("%s; its %" PRIu64 " %s are missing from this report", err.text,
				   count, what));
	}
	free(path);
}

static void load_files(struct snapshot *snapshot, const struct db_filter *filter)
{
	const struct db_manifest *manifest = &snapshot->manifest;

	vec_each(file, &manifest->files) {
		if (is_wanted(manifest, file, filter))
			load_file(snapshot, db_manifest_file_path(manifest, file), file->samples,
				  "samples");
	}
	if (manifest->stacks_serial && (!filter || filter->wants_stacks))
		load_file(snapshot, db_stacks_path(manifest->stacks_serial),
			  manifest->stack_samples, "stacks");
}

static void load_timeline(struct snapshot *snapshot, const struct db_filter *filter)
{
	const struct db_filter all = { .wants_stacks = true, .time.most_times = SIZE_MAX };

	filter = filter ?: &all;
	if (!filter->skips_slices) {
		db_timeline_read(&(struct db_timeline_reader){ snapshot->session_fd,
							       &snapshot->manifest, filter->time,
							       filter->wants_stacks,
							       &snapshot->damage },
				 &snapshot->open_slice, &snapshot->data);
		return;
	}
	db_data_take(&snapshot->data, &snapshot->open_slice);
	vec_each(use, &snapshot->manifest.uses)
		db_data_add_image(&snapshot->data,
				  &(struct db_image_key){ .name = "", .id = use->id }, 0);
}

static bool was_folded_meanwhile(const struct snapshot *snapshot, const char *path)
{
	OP_CLEANUP(db_manifest_free) struct db_manifest now = { 0 };
	struct op_error err;

	return snapshot->file_missing && db_manifest_read(snapshot->session_fd, path, &now, &err) &&
	       now.serial != snapshot->manifest.serial;
}

bool db_session_read(const char *path, const struct db_filter *filter, struct db_data *into,
		     const struct op_notifier *notifier, struct op_error *err)
{
	OP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return op_fail_errno(err, "%s", path);
	if (db_is_classic_session(fd)) {
		OP_CLEANUP(snapshot_free) struct snapshot snapshot = { 0 };

		if (!filter || !db_query_narrows(&filter->time))
			db_classic_read(path, &snapshot.data, notifier);
		db_data_take(into, &snapshot.data);
		return true;
	}
	for (;;) {
		OP_CLEANUP(snapshot_free) struct snapshot snapshot = { .session_fd = fd };

		if (!db_manifest_read(fd, path, &snapshot.manifest, err))
			return false;
		db_data_merge(&snapshot.data, &snapshot.manifest.header);
		load_journal(&snapshot);
		load_files(&snapshot, filter);
		if (was_folded_meanwhile(&snapshot, path))
			continue;
		load_timeline(&snapshot, filter);
		vec_each(damage, &snapshot.damage)
			op_notify(notifier, "%s/%s", path, *damage);
		db_data_take(into, &snapshot.data);
		return true;
	}
}

bool db_session_list_slices(const char *path, db_slices *slices, struct op_error *err)
{
	OP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	OP_CLEANUP(db_manifest_free) struct db_manifest manifest = { 0 };

	if (fd < 0)
		return op_fail_errno(err, "%s", path);
	if (!db_manifest_read(fd, path, &manifest, err))
		return false;
	db_slices_list(fd, manifest.serial, NULL, slices);
	return true;
}
