/*
 * The values inside a block: LEB128 numbers and strings. A read past the end, or of a value that
 * cannot be, marks the cursor bad and gives a harmless value, so decoders check once, at the end.
 */
#ifndef DB_WIRE_H
#define DB_WIRE_H

#include "libop/base/file.h"

static inline void db_put_number(op_bytes *out, uint64_t value)
{
	vec_reserve(out, 10);
	for (; value >= 0x80; value >>= 7)
		out->items[out->count++] = (uint8_t)(value | 0x80);
	out->items[out->count++] = (uint8_t)value;
}

static inline void db_put_string(op_bytes *out, const char *text)
{
	op_bytes_append(out, text, strlen(text) + 1);
}

struct db_cursor {
	const uint8_t *next;
	size_t left;
	bool bad;
};

static inline uint64_t db_cursor_fail(struct db_cursor *cursor)
{
	cursor->bad = true;
	cursor->left = 0;
	return 0;
}

static inline uint64_t db_take_number(struct db_cursor *cursor)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; cursor->left && shift < 64; shift += 7) {
		uint8_t byte = *cursor->next++;

		cursor->left--;
		value |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return value;
	}
	return db_cursor_fail(cursor);
}

/* A number below `limit`. */
static inline uint32_t db_take_index(struct db_cursor *cursor, size_t limit)
{
	uint64_t value = db_take_number(cursor);

	return (uint32_t)(value < limit ? value : db_cursor_fail(cursor));
}

/* The length of a list, whose every item takes at least a byte. */
static inline size_t db_take_length(struct db_cursor *cursor)
{
	uint64_t value = db_take_number(cursor);

	return (size_t)(value <= cursor->left ? value : db_cursor_fail(cursor));
}

/* The result points into the cursor's bytes. */
static inline const void *db_take_bytes(struct db_cursor *cursor, size_t size)
{
	const void *bytes = cursor->next;

	cursor->next += size;
	cursor->left -= size;
	return bytes;
}

static inline const char *db_take_string(struct db_cursor *cursor)
{
	const uint8_t *end = cursor->left ? memchr(cursor->next, 0, cursor->left) : NULL;

	if (end)
		return db_take_bytes(cursor, (size_t)(end - cursor->next) + 1);
	db_cursor_fail(cursor);
	return "";
}

#endif
