#include "libdb/format/block.h"

#include <endian.h>
#include <zlib.h>
#include <zstd.h>

#define MAGIC "OPNG"

/* Higher levels cost the collector memory and save little on sorted, delta-coded counts. */
#define COMPRESSION_LEVEL 1

/* Little-endian. */
struct header {
	char magic[4];
	uint16_t version;
	uint16_t kind;
	uint32_t stored_size;
	uint32_t payload_size;
	uint32_t stored_crc;
	uint32_t header_crc;
};

_Static_assert(sizeof(struct header) == 24, "the header is part of the file format");

static uint32_t checksum(const void *bytes, size_t size)
{
	return htole32((uint32_t)crc32_z(0, bytes, size));
}

bool db_block_pack(op_bytes *out, enum db_block_kind kind, const op_bytes *payload,
		   struct op_error *err)
{
	if (payload->count > DB_SIZE_LIMIT)
		return op_fail(err, "the counts of one image pass the format's limit of 1 GiB");

	size_t bound = ZSTD_compressBound(payload->count);

	vec_reserve(out, sizeof(struct header) + bound);

	uint8_t *stored = out->items + out->count + sizeof(struct header);
	size_t size =
		ZSTD_compress(stored, bound, payload->items, payload->count, COMPRESSION_LEVEL);

	if (ZSTD_isError(size))
		return op_fail(err, "cannot compress samples: %s", ZSTD_getErrorName(size));

	struct header header = {
		.version = htole16(DB_FORMAT_VERSION),
		.kind = htole16((uint16_t)kind),
		.stored_size = htole32((uint32_t)size),
		.payload_size = htole32((uint32_t)payload->count),
		.stored_crc = checksum(stored, size),
	};

	memcpy(header.magic, MAGIC, sizeof(header.magic));
	header.header_crc = checksum(&header, offsetof(struct header, header_crc));
	memcpy(out->items + out->count, &header, sizeof(header));
	out->count += sizeof(header) + size;
	return true;
}

static enum db_block_status skip_to_next_magic(struct db_cursor *in)
{
	const uint8_t *found = memmem(in->next + 1, in->left - 1, MAGIC, strlen(MAGIC));

	db_take_bytes(in, found ? (size_t)(found - in->next) : in->left);
	return DB_BLOCK_DAMAGED;
}

enum db_block_status db_block_unpack(struct db_cursor *in, enum db_block_kind kind,
				     op_bytes *payload)
{
	struct header header;

	if (in->left < sizeof(header))
		return DB_BLOCK_TORN;
	memcpy(&header, in->next, sizeof(header));
	if (memcmp(header.magic, MAGIC, sizeof(header.magic)) != 0 ||
	    header.header_crc != checksum(&header, offsetof(struct header, header_crc)))
		return skip_to_next_magic(in);
	if (le16toh(header.version) > DB_FORMAT_VERSION)
		return DB_BLOCK_TOO_NEW;

	size_t stored_size = le32toh(header.stored_size), size = le32toh(header.payload_size);

	if (stored_size > in->left - sizeof(header))
		return DB_BLOCK_TORN;
	db_take_bytes(in, sizeof(header));

	const void *stored = db_take_bytes(in, stored_size);

	if (le16toh(header.kind) != kind || size > DB_SIZE_LIMIT ||
	    header.stored_crc != checksum(stored, stored_size))
		return DB_BLOCK_DAMAGED;
	payload->count = 0;
	vec_reserve(payload, size);
	if (ZSTD_decompress(payload->items, size, stored, stored_size) != size)
		return DB_BLOCK_DAMAGED;
	payload->count = size;
	return DB_BLOCK_OK;
}

const char *db_block_status_text(enum db_block_status status)
{
	if (status == DB_BLOCK_TOO_NEW)
		return "from a later release of oprofile-ng";
	return status == DB_BLOCK_TORN ? "cut short" : "damaged";
}
