/*
 * Changes to a session's directory tree. Root makes them in directories that a user may own, so
 * every step is relative to an open directory and no link is followed. Failures set errno.
 */
#ifndef DB_TREE_H
#define DB_TREE_H

#include <stdbool.h>
#include <sys/types.h>

#include "libop/base/text.h"

/* Opens the directory `name`; makes it first, unless `create_mode` is 0. */
int db_tree_open_dir(int dir_fd, const char *name, mode_t create_mode);

/* An empty file for writing, in place of any other of that name; makes the directories too. */
int db_tree_create(int dir_fd, const char *path, mode_t mode);

bool db_tree_unlink(int dir_fd, const char *path);

/* Removes `name` and all below it. That it is not there is no failure. */
bool db_tree_remove(int dir_fd, const char *name);

/* Appends the names in the directory, without "." and "..". */
bool db_tree_list(int dir_fd, op_strings *names);

#endif
