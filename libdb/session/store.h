/* Copies of sampled binaries, one for each image ID, shared by the sessions of a SESSION_DIR. */
#ifndef DB_STORE_H
#define DB_STORE_H

#include <sys/types.h>

#include "libdb/session/directory.h"
#include "libop/base/image_id.h"

#define DB_STORE_MAX_IMAGE_BYTES ((off_t)1 << 30)
#define DB_STORE_MAX_BYTES (UINT64_C(4) << 30)

enum db_copy_kind {
	DB_COPY_BINARY,
	DB_COPY_DEBUG, /* its separate debug file */
};

/* Where the copy is, if there is one. The caller frees it. */
char *db_store_path(const char *session_dir, const struct op_image_id *id, enum db_copy_kind kind);

/* Copies the file, unless the store has it already. One that changes meanwhile is refused. */
bool db_store_add(const struct db_dir *dir, const struct op_image_id *id, enum db_copy_kind kind,
		  int source_fd, struct db_access access, uint64_t limit, struct op_error *err);

/* In a claimed directory: deletes the copies that no session needs. In doubt, keeps them. Returns
 * whether any went. */
bool db_store_prune(const struct db_dir *dir);

uint64_t db_store_bytes(const struct db_dir *dir);

#endif
