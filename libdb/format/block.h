/* The unit that all our files are made of: a checked header and a compressed payload. */
#ifndef DB_BLOCK_H
#define DB_BLOCK_H

#include "libdb/format/wire.h"
#include "libop/base/error.h"

#define DB_FORMAT_VERSION 1

/* For a payload, and for a file that is read whole. */
#define DB_SIZE_LIMIT ((size_t)1 << 30)

enum db_block_kind {
	DB_BLOCK_MANIFEST = 1,
	DB_BLOCK_DATA = 2,
};

enum db_block_status {
	DB_BLOCK_OK,
	DB_BLOCK_TORN,	  /* the input ends inside it, or before it */
	DB_BLOCK_DAMAGED, /* the cursor is now at the next place where a block may start */
	DB_BLOCK_TOO_NEW,
};

/* Appends a block to `out`. */
bool db_block_pack(op_bytes *out, enum db_block_kind kind, const op_bytes *payload,
		   struct op_error *err);

/* Takes the next block from `in`, and puts its payload in place of what `payload` held. */
enum db_block_status db_block_unpack(struct db_cursor *in, enum db_block_kind kind,
				     op_bytes *payload);

/* Completes "FILE is ...". */
const char *db_block_status_text(enum db_block_status status);

#endif
