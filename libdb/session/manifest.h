/*
 * The file that says which other files make up a session. Those never change once it names them,
 * except that the journal grows, so replacing the manifest moves a session on in one atomic step.
 */
#ifndef DB_MANIFEST_H
#define DB_MANIFEST_H

#include "libdb/data.h"
#include "libop/base/file.h"

#define DB_MANIFEST_NAME "manifest"

struct db_file {
	uint32_t image;
	uint64_t serial;
	uint64_t samples;	    /* to say what is missing if the file is damaged */
	VEC(uint32_t) applications; /* so that a report can pass the file by */
};

/* An image that slices refer to, and the last of those. */
struct db_use {
	struct op_image_id id;
	uint64_t serial;
};

struct db_manifest {
	uint64_t serial;       /* the journal's, and the highest in use */
	struct db_data header; /* runs, events, and the images that the files refer to; no counts */
	VEC(struct db_file) files;
	uint64_t stacks_serial; /* 0: there is no file of stacks */
	uint64_t stack_samples;
	uint64_t timeline_start_ns; /* of the run of the last finished slice; 0: there is none */
	VEC(struct db_use) uses;
};

/* `session` names the directory in messages. No manifest is ENOENT. */
bool db_manifest_read(int session_fd, const char *session, struct db_manifest *manifest,
		      struct op_error *err);
bool db_manifest_decode(const op_bytes *payload, struct db_manifest *manifest);
void db_manifest_free(struct db_manifest *manifest);

bool db_manifest_pack(struct db_manifest *manifest, op_bytes *out, struct op_error *err);

/* Paths inside the session, for the caller to free. No image name can lead outside it. */
char *db_manifest_file_path(const struct db_manifest *manifest, const struct db_file *file);
char *db_journal_path(uint64_t serial);
char *db_stacks_path(uint64_t serial);

/* Adds a per-image file, or that of the stacks, to `into`. Errors name it from the session down. */
bool db_manifest_load_file(int session_fd, const char *path, struct db_data *into,
			   struct op_error *err);

/* Adds the journal's whole flushes to `into`, and counts the damaged stretches that it skipped. */
bool db_manifest_load_journal(int session_fd, const struct db_manifest *manifest,
			      struct db_data *into, size_t *damaged, struct op_error *err);

#endif
