/*
 * The file "lock" of a session directory. It holds the daemon's process ID for scripts, and the
 * daemon holds a record lock on it, so a file left by a dead daemon is never taken for a live one.
 */
#ifndef DAEMON_CONTROL_LOCK_H
#define DAEMON_CONTROL_LOCK_H

#include <sys/types.h>

#include "libdb/session/directory.h"

#define DAEMON_LOCK_NAME "lock"

/* In a claimed directory. The lock lasts until the descriptor is closed; -1 on failure. */
int daemon_lock_take(const struct db_dir *dir, struct op_error *err);

/* The running daemon, or 0. It is -1 if that daemon is in another PID namespace. */
pid_t daemon_lock_holder(const char *session_dir);

/* Removes a lock that no daemon holds, and returns whether there was one. */
bool daemon_lock_clear_stale(const char *session_dir);

#endif
