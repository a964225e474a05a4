#include "libdb/session/fold.h"

#include <errno.h>

#include "libdb/format/codec.h"
#include "libdb/session/tree.h"
#include "libdb/stacks.h"

#define NEW_MANIFEST DB_MANIFEST_NAME ".new"

struct fold {
	struct db_open_session *session;
	struct db_data journal;
	struct db_manifest next;
	int journal_fd;
	op_strings created;    /* to delete if the fold fails */
	op_strings superseded; /* to delete if it succeeds */
	size_t bytes;
	struct db_slice slice;
};

static void fold_free(struct fold *fold)
{
	db_data_free(&fold->journal);
	db_manifest_free(&fold->next);
	op_close_at(&fold->journal_fd);
	op_strings_free(&fold->created);
	op_strings_free(&fold->superseded);
}

static bool write_file(struct fold *fold, const char *path, const op_bytes *bytes,
		       struct op_error *err)
{
	OP_AUTO_CLOSE int fd = db_tree_create(fold->session->fd, path, 0666);

	vec_push(&fold->created, xstrdup(path));
	fold->bytes += bytes->count;
	if (fd < 0 || !op_write_all(fd, bytes->items, bytes->count) ||
	    (fold->session->durable && fsync(fd)))
		return op_fail_errno(err, "cannot write %s/%s", fold->session->path, path);
	return true;
}

static uint32_t add_to_header(struct fold *fold, const struct db_data *from, uint32_t image)
{
	return db_data_add_image(&fold->next.header, &from->images.items[image].key,
				 from->images.items[image].mtime);
}

static void keep_file(struct fold *fold, const struct db_file *old)
{
	const struct db_data *header = &fold->session->manifest.header;
	struct db_file file = {
		add_to_header(fold, header, old->image), old->serial, old->samples, { 0 }
	};

	vec_each(application, &old->applications)
		vec_push(&file.applications, add_to_header(fold, header, *application));
	vec_push(&fold->next.files, file);
}

/* `data` holds the counts of one image, its first. */
static const struct db_file *list_new_file(struct fold *fold, const struct db_data *data)
{
	OP_AUTO_FREE bool *listed = XCNEWVEC(bool, data->images.count);
	struct db_file file = { add_to_header(fold, data, 0),
				++fold->next.serial,
				db_image_samples(&data->images.items[0]),
				{ 0 } };

	vec_each(context, &data->contexts) {
		if (!listed[context->application])
			vec_push(&file.applications,
				 add_to_header(fold, data, context->application));
		listed[context->application] = true;
	}
	return vec_push(&fold->next.files, file);
}

/* `old` is the image's present file, or NULL. */
static bool rewrite_image(struct fold *fold, uint32_t image, const struct db_file *old,
			  struct op_error *err)
{
	const struct db_manifest *manifest = &fold->session->manifest;
	OP_AUTO_FREE char *old_path = old ? db_manifest_file_path(manifest, old) : NULL;
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };

	db_data_merge_image(&data, &fold->journal, image);
	if (old && db_manifest_load_file(fold->session->fd, old_path, &data, err))
		vec_push(&fold->superseded, xstrdup(old_path));
	else if (old)
		keep_file(fold, old); /* stays listed, so that every report names the damage */

	OP_AUTO_FREE char *path = db_manifest_file_path(&fold->next, list_new_file(fold, &data));

	return db_data_pack(&data, &block, err) && write_file(fold, path, &block, err);
}

static bool fold_images(struct fold *fold, struct op_error *err)
{
	const struct db_manifest *manifest = &fold->session->manifest;
	size_t image_count = fold->journal.images.count;
	OP_AUTO_FREE const struct db_file **latest = XCNEWVEC(const struct db_file *, image_count);

	/* The journal's images begin with the manifest's, at the same positions. */
	vec_each(file, &manifest->files) {
		if (latest[file->image])
			keep_file(fold, latest[file->image]);
		latest[file->image] = file;
	}
	for (uint32_t image = 0; image < image_count; image++) {
		const struct db_image *news = &fold->journal.images.items[image];

		/* A JIT's names can come long after its samples. */
		if (news->counts.count ||
		    (news->symbols.count && news->key.kind != DB_IMAGE_KERNEL)) {
			if (!rewrite_image(fold, image, latest[image], err))
				return false;
		} else if (latest[image]) {
			keep_file(fold, latest[image]);
		}
	}
	return true;
}

/* The manifest names the images that only stacks refer to as well, or their copies would go. */
static bool fold_stacks(struct fold *fold, struct op_error *err)
{
	const struct db_manifest *manifest = &fold->session->manifest;
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };

	fold->next.stacks_serial = manifest->stacks_serial;
	fold->next.stack_samples = manifest->stack_samples;
	for (uint32_t image = 0; (manifest->stacks_serial || fold->journal.stacks.count) &&
				 image < fold->journal.images.count;
	     image++)
		add_to_header(fold, &fold->journal, image);
	if (!fold->journal.stacks.count)
		return true;
	if (manifest->stacks_serial &&
	    !db_manifest_load_file(
		    fold->session->fd,
		    *vec_push(&fold->superseded, db_stacks_path(manifest->stacks_serial)), &data,
		    err))
		return op_fail(err, "%s/%s", fold->session->path, err->text);
	db_data_merge_stacks(&data, &fold->journal);
	fold->next.stacks_serial = ++fold->next.serial;
	fold->next.stack_samples = db_data_stack_samples(&data);

	OP_AUTO_FREE char *path = db_stacks_path(fold->next.stacks_serial);

	return db_data_pack(&data, &block, err) && write_file(fold, path, &block, err);
}

static void note_use(struct db_manifest *manifest, const struct op_image_id *id, uint64_t serial)
{
	vec_each(use, &manifest->uses) {
		if (op_image_id_equal(&use->id, id)) {
			use->serial = serial;
			return;
		}
	}
	vec_push(&manifest->uses, (struct db_use){ *id, serial });
}

static bool finish_slice(struct fold *fold, struct db_data *data, struct op_error *err)
{
	const struct db_run *run = db_slice_run(data);
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };

	fold->slice =
		(struct db_slice){ run->covered, run->samples, fold->session->manifest.serial };
	fold->next.timeline_start_ns = run->start_unix_ns;
	vec_each(image, &data->images) {
		if (image->key.id.size)
			note_use(&fold->next, &image->key.id, fold->slice.serial);
	}
	vec_each(event, &data->events)
		db_data_add_event(&fold->journal, event);

	OP_AUTO_FREE char *path = db_slice_path(&fold->slice);

	return db_data_pack(data, &block, err) && write_file(fold, path, &block, err);
}

static void carry_over(struct fold *fold)
{
	const struct db_manifest *manifest = &fold->session->manifest;

	db_data_merge(&fold->journal, &manifest->header);
	fold->next.timeline_start_ns = manifest->timeline_start_ns;
	vec_each(use, &manifest->uses) {
		if (use->serial >= fold->session->oldest_slice)
			vec_push(&fold->next.uses, *use);
	}
}

static bool read_journal(struct fold *fold, struct op_error *err)
{
	const struct db_open_session *session = fold->session;
	OP_CLEANUP(db_data_free) struct db_data news = { 0 };
	size_t damaged;

	carry_over(fold);
	if (!session->manifest.serial)
		return true;
	if (!db_manifest_load_journal(session->fd, &session->manifest, &news, &damaged, err))
		return op_fail(err, "%s/%s; move the session away, or reset it", session->path,
			       err->text);
	vec_push(&fold->superseded, db_journal_path(session->manifest.serial));

	struct db_run *slice_run = session->is_whole ? NULL : db_slice_run(&news);

	/* A timeline must go on after a power cut. Elsewhere, folding would make the gap invisible.
	 */
	if (damaged && slice_run)
		vec_push(&slice_run->notes, xstrdup("a slice was damaged while it was recorded, "
						    "and some of its samples are missing"));
	else if (damaged && (news.runs.count || !session->manifest.timeline_start_ns))
		return op_fail(err,
			       "the journal of %s is damaged; move the session away, or reset it",
			       session->path);
	if (slice_run)
		return finish_slice(fold, &news, err);
	db_data_merge(&fold->journal, &news);
	return true;
}

static bool publish(struct fold *fold, struct op_error *err)
{
	const struct db_open_session *session = fold->session;
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };
	const char *journal = *vec_push(&fold->created, db_journal_path(++fold->next.serial));

	fold->journal_fd = db_tree_create(session->fd, journal, 0666);
	if (fold->journal_fd < 0)
		return op_fail_errno(err, "cannot create %s/%s", session->path, journal);
	db_data_merge_header(&fold->next.header, &fold->journal);
	if (!db_manifest_pack(&fold->next, &block, err) ||
	    !write_file(fold, NEW_MANIFEST, &block, err))
		return false;
	if (renameat(session->fd, NEW_MANIFEST, session->fd, DB_MANIFEST_NAME))
		return op_fail_errno(err, "cannot replace %s/" DB_MANIFEST_NAME, session->path);
	/* The rename must reach the disk before the old files leave it. */
	if (session->durable)
		fsync(session->fd);
	return true;
}

bool db_fold(struct db_open_session *session, struct op_error *err)
{
	OP_CLEANUP(fold_free)
	struct fold fold = { .session = session,
			     .next.serial = session->manifest.serial,
			     .journal_fd = -1 };
	bool published = read_journal(&fold, err) && fold_images(&fold, err) &&
			 fold_stacks(&fold, err) && publish(&fold, err);

	vec_each(path, published ? &fold.superseded : &fold.created)
		db_tree_unlink(session->fd, *path);
	if (!published)
		return false;
	db_manifest_free(&session->manifest);
	session->manifest = fold.next;
	fold.next = (struct db_manifest){ 0 };
	op_close_at(&session->journal_fd);
	session->journal_fd = op_take_fd(&fold.journal_fd);
	session->last_fold_bytes = fold.bytes;
	session->finished = fold.slice;
	return true;
}
