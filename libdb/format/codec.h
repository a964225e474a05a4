/* A db_data as bytes, as doc/file-format.md lays it out. */
#ifndef DB_CODEC_H
#define DB_CODEC_H

#include "libdb/data.h"
#include "libdb/format/block.h"

/* Normalizes the images first. */
void db_data_encode(struct db_data *data, op_bytes *out);

/* Into an empty db_data, whose positions are then those of the encoded one. */
bool db_data_decode(struct db_cursor *in, struct db_data *data);

/* Appends the data as a whole block. */
bool db_data_pack(struct db_data *data, op_bytes *out, struct op_error *err);

/* Adds the next block's data to `into`: all of it, or nothing. */
enum db_block_status db_data_unpack(struct db_cursor *in, struct db_data *into);

#endif
