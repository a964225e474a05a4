/* The file "abi" of a session directory, which says how this machine lays out classic files. */
#ifndef DB_SESSION_ABI_H
#define DB_SESSION_ABI_H

#include <stddef.h>

#include "libdb/session/directory.h"

bool db_abi_write(const struct db_dir *dir, struct op_error *err);

struct db_abi {
	size_t header_size;
	bool is_big_endian;
};

bool db_abi_read(const char *path, struct db_abi *abi, struct op_error *err);

#endif
