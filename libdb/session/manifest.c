#include "libdb/session/manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>

#include "libdb/format/codec.h"

/* Leaves room for the prefix and the file's own name within PATH_MAX. */
#define MAX_TREE_PATH 3500

static void take_file(struct db_cursor *in, struct db_manifest *manifest)
{
	struct db_file *file = vec_push(&manifest->files, (struct db_file){ 0 });

	file->image = db_take_index(in, manifest->header.images.count);
	file->serial = db_take_number(in);
	file->samples = db_take_number(in);
	for (size_t left = db_take_length(in); left && !in->bad; left--)
		vec_push(&file->applications, db_take_index(in, manifest->header.images.count));
}

bool db_manifest_decode(const op_bytes *payload, struct db_manifest *manifest)
{
	struct db_cursor in = { .next = payload->items, .left = payload->count };

	manifest->serial = db_take_number(&in);
	db_data_decode(&in, &manifest->header);
	for (size_t left = db_take_length(&in); left && !in.bad; left--)
		take_file(&in, manifest);
	manifest->stacks_serial = db_take_number(&in);
	manifest->stack_samples = db_take_number(&in);
	manifest->timeline_start_ns = db_take_number(&in);
	for (size_t left = db_take_length(&in); left && !in.bad; left--) {
		size_t size = db_take_length(&in);
		struct op_image_id id = op_image_id_from(db_take_bytes(&in, size), size);

		vec_push(&manifest->uses, (struct db_use){ id, db_take_number(&in) });
	}
	return !in.bad && !in.left;
}

bool db_manifest_read(int session_fd, const char *session, struct db_manifest *manifest,
		      struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	OP_CLEANUP(op_bytes_free) op_bytes payload = { 0 };

	if (!op_read_file(session_fd, DB_MANIFEST_NAME, DB_SIZE_LIMIT, &bytes))
		return errno == EINVAL ? op_fail(err,
						 "%s/" DB_MANIFEST_NAME
						 " is not a plain file; remove the session",
						 session)
				       : op_fail_errno(err, "%s/" DB_MANIFEST_NAME, session);

	struct db_cursor in = { .next = bytes.items, .left = bytes.count };
	enum db_block_status status = db_block_unpack(&in, DB_BLOCK_MANIFEST, &payload);

	if (status == DB_BLOCK_OK && db_manifest_decode(&payload, manifest))
		return true;
	db_manifest_free(manifest);
	return op_fail(
		err, "%s/" DB_MANIFEST_NAME " is %s; %s", session, db_block_status_text(status),
		status == DB_BLOCK_TOO_NEW ? "use that release"
					   : "restore the session from a copy, or record again");
}

void db_manifest_free(struct db_manifest *manifest)
{
	vec_each(file, &manifest->files)
		vec_free(&file->applications);
	vec_free(&manifest->files);
	vec_free(&manifest->uses);
	db_data_free(&manifest->header);
	*manifest = (struct db_manifest){ 0 };
}

bool db_manifest_pack(struct db_manifest *manifest, op_bytes *out, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes payload = { 0 };

	db_put_number(&payload, manifest->serial);
	db_data_encode(&manifest->header, &payload);
	db_put_number(&payload, manifest->files.count);
	vec_each(file, &manifest->files) {
		db_put_number(&payload, file->image);
		db_put_number(&payload, file->serial);
		db_put_number(&payload, file->samples);
		db_put_number(&payload, file->applications.count);
		vec_each(application, &file->applications)
			db_put_number(&payload, *application);
	}
	db_put_number(&payload, manifest->stacks_serial);
	db_put_number(&payload, manifest->stack_samples);
	db_put_number(&payload, manifest->timeline_start_ns);
	db_put_number(&payload, manifest->uses.count);
	vec_each(use, &manifest->uses) {
		db_put_number(&payload, use->id.size);
		op_bytes_append(&payload, use->id.bytes, use->id.size);
		db_put_number(&payload, use->serial);
	}
	return db_block_pack(out, DB_BLOCK_MANIFEST, &payload, err);
}

static const char *tree_of(const struct db_image_key *key)
{
	if (key->kind == DB_IMAGE_FILE)
		return "{root}";
	return key->kind == DB_IMAGE_KERNEL || key->kind == DB_IMAGE_MODULE ? "{kern}" : "{anon}";
}

char *db_manifest_file_path(const struct db_manifest *manifest, const struct db_file *file)
{
	const struct db_image_key *key = &manifest->header.images.items[file->image].key;
	OP_AUTO_FREE char *name = xstrndup(
		key->kind == DB_IMAGE_KERNEL ? lbasename(key->name) : key->name, MAX_TREE_PATH);
	OP_AUTO_FREE char *directory = xstrdup(tree_of(key));

	for (char *rest = name, *part; (part = strsep(&rest, "/"));) {
		part[strnlen(part, NAME_MAX)] = '\0';
		if (*part && strcmp(part, ".") != 0 && strcmp(part, "..") != 0)
			directory = reconcat(directory, directory, "/", part, NULL);
	}
	return op_format("%s/%s.%" PRIu64, directory,
			 key->id.size ? op_image_id_text(&key->id).hex : "no-id", file->serial);
}

char *db_journal_path(uint64_t serial)
{
	return op_format("journal.%" PRIu64, serial);
}

char *db_stacks_path(uint64_t serial)
{
	return op_format("stacks.%" PRIu64, serial);
}

bool db_manifest_load_file(int session_fd, const char *path, struct db_data *into,
			   struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

	if (!op_read_file(session_fd, path, DB_SIZE_LIMIT, &bytes))
		return op_fail_errno(err, "%s", path);

	struct db_cursor in = { .next = bytes.items, .left = bytes.count };
	enum db_block_status status = db_data_unpack(&in, into);

	return status == DB_BLOCK_OK ||
	       op_fail(err, "%s is %s", path, db_block_status_text(status));
}

bool db_manifest_load_journal(int session_fd, const struct db_manifest *manifest,
			      struct db_data *into, size_t *damaged, struct op_error *err)
{
	OP_AUTO_FREE char *path = db_journal_path(manifest->serial);
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

	if (!op_read_file(session_fd, path, DB_SIZE_LIMIT, &bytes))
		return op_fail_errno(err, "%s", path);

	struct db_cursor in = { .next = bytes.items, .left = bytes.count };

	for (*damaged = 0;;) {
		enum db_block_status status = db_data_unpack(&in, into);

		if (status == DB_BLOCK_TORN)
			return true;
		if (status == DB_BLOCK_TOO_NEW)
			return op_fail(err, "%s is %s", path, db_block_status_text(status));
		*damaged += status == DB_BLOCK_DAMAGED;
	}
}
