/* What makes an image itself: its GNU build ID, or else a hash of its contents. */
#ifndef OP_IMAGE_ID_H
#define OP_IMAGE_ID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OP_IMAGE_ID_MAX 32

struct op_image_id {
	uint8_t size; /* 0: not known */
	uint8_t bytes[OP_IMAGE_ID_MAX];
};

/* Returned by value, so that it can be used inside a call. */
struct op_image_id_text {
	char hex[2 * OP_IMAGE_ID_MAX + 1];
};

static inline struct op_image_id op_image_id_from(const void *bytes, size_t size)
{
	struct op_image_id id = { .size = (uint8_t)(size < OP_IMAGE_ID_MAX ? size
									   : OP_IMAGE_ID_MAX) };

	memcpy(id.bytes, bytes, id.size);
	return id;
}

static inline bool op_image_id_equal(const struct op_image_id *a, const struct op_image_id *b)
{
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

static inline struct op_image_id_text op_image_id_text(const struct op_image_id *id)
{
	struct op_image_id_text text = { "" };

	for (size_t i = 0; i < id->size; i++)
		snprintf(text.hex + 2 * i, 3, "%02x", id->bytes[i]);
	return text;
}

#endif
