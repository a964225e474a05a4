/* The file "abi" of a session directory, which says how this machine lays out classic files. */
#ifndef DB_CLASSIC_ABI_H
#define DB_CLASSIC_ABI_H

#include "libdb/session/directory.h"

bool db_abi_write(const struct db_dir *dir, struct op_error *err);

#endif
