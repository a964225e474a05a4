/* Function names by offset, for code whose names must be stored with its samples. */
#ifndef DAEMON_NAME_TABLE_H
#define DAEMON_NAME_TABLE_H

#include "libdb/data.h"
#include "libop/base/file.h"

struct name_entry {
	uint32_t offset;
	uint32_t text_at; /* there: a byte of rank, then the name */
};

struct name_table {
	VEC(struct name_entry) entries;
	op_bytes text;
	uint64_t end; /* of the last function */
};

/* Of several names at one offset, the one of highest rank is used. */
void name_table_add(struct name_table *table, uint32_t offset, const char *name, uint8_t rank);

/* Call it after adding, and before finding. */
void name_table_seal(struct name_table *table, uint64_t end);

/* A function runs to the next. The name points into the table. */
bool name_table_find(const struct name_table *table, uint64_t offset, struct db_symbol *symbol);

void name_table_free(struct name_table *table);

#endif
