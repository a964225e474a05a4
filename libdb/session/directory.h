/* A SESSION_DIR, opened for changing: its sessions, and the right to record into it. */
#ifndef DB_DIRECTORY_H
#define DB_DIRECTORY_H

#include "libop/base/error.h"

#include <sys/types.h>

#define DB_CURRENT "current"
#define DB_PREVIOUS "previous"

/* Zeroed: as the umask says. */
struct db_access {
	bool is_private; /* for the owner's eyes only, */
	gid_t group;	 /* and this group's, unless it is 0 */
};

/* `mode` is for owner and group. Failure sets errno. */
bool db_access_apply(struct db_access access, int fd, mode_t mode);

struct db_dir {
	char *path;
	int fd;
	int samples_fd;
};

/* Makes what is missing of it. */
struct db_dir *db_dir_open(const char *path, struct op_error *err);
void db_dir_close(struct db_dir *dir);

static inline void db_dir_close_at(struct db_dir **dir)
{
	db_dir_close(*dir);
}

/* One recorder at a time. The claim ends with the db_dir, or with the process. */
bool db_dir_claim(struct db_dir *dir, struct op_error *err);
void db_dir_release(struct db_dir *dir);

/* Replaces a small file, such as "abi", that lies below the directory itself. */
bool db_dir_put_text(const struct db_dir *dir, const char *name, const char *text,
		     struct op_error *err);

bool db_dir_has_session(const struct db_dir *dir, const char *name);

/* That there is no session `from` is no failure. */
bool db_dir_rename(struct db_dir *dir, const char *from, const char *to, struct op_error *err);

/* Renames "current". A session of that name must not exist. */
bool db_dir_save(struct db_dir *dir, const char *name, struct op_error *err);

/* "current" takes the place of "previous", which is discarded. */
bool db_dir_rotate(struct db_dir *dir, struct op_error *err);

/* Takes a session out of sight in one step; a writer that has it open can still close it. */
bool db_dir_discard(struct db_dir *dir, const char *name, struct op_error *err);

/* Deletes what was discarded. */
bool db_dir_purge(struct db_dir *dir, struct op_error *err);

/* The caller frees it. */
char *db_session_path(const char *session_dir, const char *name);

#endif
