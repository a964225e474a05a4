#include "libdb/classic/file.h"

#include <endian.h>

#include "libdb/classic/cpu_types.h"

#define MAGIC "DAE\n"
#define OLDEST 0x11
#define DESCRIPTOR_BYTES 32
#define NODE_BYTES 16
#define BUCKET_BYTES 4
#define FIRST_TABLE_SIZE 128

/* Where the fields after the first 28 bytes are. The i386 aligns 8-byte values to 4. */
struct layout {
	uint32_t version;
	uint8_t size;
	uint8_t cpu_speed;
	uint8_t mtime;
	uint8_t cg_to_is_kernel;
	uint8_t anon_start;
};

static const struct layout layouts[] = {
	{ 0x11, 88, 32, 40, 48, 64 }, { 0x11, 76, 28, 36, 40, 56 }, { 0x12, 88, 32, 40, 48, 64 },
	{ 0x12, 80, 28, 36, 44, 60 }, { 0x13, 72, 32, 40, 48, 56 }, { 0x13, 64, 28, 36, 44, 48 },
};

struct reader {
	const uint8_t *bytes;
	bool is_big_endian;
};

static uint32_t u32_at(const struct reader *in, size_t at)
{
	uint32_t value;

	memcpy(&value, in->bytes + at, sizeof(value));
	return in->is_big_endian ? be32toh(value) : le32toh(value);
}

static uint64_t u64_at(const struct reader *in, size_t at)
{
	uint64_t value;

	memcpy(&value, in->bytes + at, sizeof(value));
	return in->is_big_endian ? be64toh(value) : le64toh(value);
}

/* No header says how long it is, but only one length fits the table that follows. */
static const struct layout *find_layout(const struct reader *in, size_t length)
{
	for (const struct layout *layout = layouts; layout < layouts + ARRAY_SIZE(layouts);
	     layout++) {
		size_t table_at = (size_t)layout->size + DESCRIPTOR_BYTES;

		if (layout->version == u32_at(in, 4) && length >= table_at &&
		    length - table_at ==
			    (uint64_t)u32_at(in, layout->size) * (NODE_BYTES + BUCKET_BYTES) &&
		    u32_at(in, layout->size + 4U) <= u32_at(in, layout->size))
			return layout;
	}
	return NULL;
}

/*
 * In version 0x11 the time has the width of a long, and 32-bit ARM, MIPS and POWER then have the
 * same length as 64-bit machines. The values tell them apart: a time is above 1, and a flag is not.
 */
static void take_old_time(const struct reader *in, const struct layout *layout,
			  struct db_classic_header *header)
{
	uint32_t first = u32_at(in, layout->mtime), second = u32_at(in, layout->mtime + 4U);

	header->mtime = first ?: second > 1 ? second : 0;
	header->cg_to_is_kernel |= second == 1;
}

static void take_header(const struct reader *in, const struct layout *layout,
			struct db_classic_header *header)
{
	uint64_t speed = u64_at(in, layout->cpu_speed);

	*header =
		(struct db_classic_header){ .version = layout->version,
					    .cpu_type = u32_at(in, 8),
					    .ctr_event = u32_at(in, 12),
					    .ctr_um = u32_at(in, 16),
					    .ctr_count = u32_at(in, 20),
					    .is_kernel = u32_at(in, 24),
					    .mtime = u64_at(in, layout->mtime),
					    .cg_to_is_kernel = u32_at(in, layout->cg_to_is_kernel),
					    .anon_start = u64_at(in, layout->anon_start),
					    .cg_to_anon_start =
						    u64_at(in, layout->anon_start + 8U) };
	memcpy(&header->cpu_speed, &speed, sizeof(speed));
	if (layout->version == OLDEST)
		take_old_time(in, layout, header);
}

bool db_classic_parse(const op_bytes *bytes, struct db_classic_file *file, struct op_error *err)
{
	*file = (struct db_classic_file){ 0 };
	if (bytes->count < 8 || memcmp(bytes->items, MAGIC, 4) != 0)
		return op_fail(err, "not a sample file");

	const struct reader in = { bytes->items, !bytes->items[4] };
	const struct layout *layout = find_layout(&in, bytes->count);

	if (u32_at(&in, 4) < OLDEST || u32_at(&in, 4) > DB_CLASSIC_NEWEST)
		return op_fail(err, "of version %#x, and only 0x11 to 0x13 can be read",
			       u32_at(&in, 4));
	if (!layout)
		return op_fail(err, "cut short or damaged");
	take_header(&in, layout, &file->header);
	file->header_size = layout->size;
	file->is_big_endian = in.is_big_endian;
	for (size_t node = 1; node < u32_at(&in, layout->size + 4U); node++) {
		size_t at = (size_t)layout->size + DESCRIPTOR_BYTES + node * NODE_BYTES;

		vec_push(&file->entries,
			 (struct db_classic_entry){ u64_at(&in, at), u32_at(&in, at + 8) });
	}
	return true;
}

void db_classic_file_free(struct db_classic_file *file)
{
	vec_free(&file->entries);
}

struct node {
	uint64_t key;
	uint32_t count;
	uint32_t next;
};

static void put_header(const struct db_classic_header *from, op_bytes *out)
{
	struct db_classic_header header;

	/* Field by field, so that the padding is zero. */
	memset(&header, 0, sizeof(header));
	memcpy(&header, from,
	       offsetof(struct db_classic_header, is_kernel) + sizeof(header.is_kernel));
	memcpy(header.magic, MAGIC, sizeof(header.magic));
	header.version = DB_CLASSIC_NEWEST;
	header.cpu_type = db_classic_cpu(from->version, from->cpu_type).new_number;
	header.cpu_speed = from->cpu_speed;
	header.mtime = from->mtime;
	header.cg_to_is_kernel = from->cg_to_is_kernel;
	header.anon_start = from->anon_start;
	header.cg_to_anon_start = from->cg_to_anon_start;
	op_bytes_append(out, &header, sizeof(header));
}

void db_classic_encode(const struct db_classic_file *file, op_bytes *out)
{
	uint32_t descriptor[DESCRIPTOR_BYTES / 4] = { FIRST_TABLE_SIZE,
						      (uint32_t)file->entries.count + 1 };

	while (descriptor[0] <= descriptor[1])
		descriptor[0] *= 2;

	OP_AUTO_FREE struct node *nodes = XCNEWVEC(struct node, descriptor[0]);
	OP_AUTO_FREE uint32_t *buckets = XCNEWVEC(uint32_t, descriptor[0]);

	for (uint32_t i = 1; i < descriptor[1]; i++) {
		const struct db_classic_entry *entry = &file->entries.items[i - 1];
		uint32_t folded = (uint32_t)entry->key ^ (uint32_t)(entry->key >> 32);
		uint32_t *bucket = &buckets[(folded ^ folded >> 8) & (descriptor[0] - 1)];

		nodes[i] = (struct node){ entry->key, entry->count, *bucket };
		*bucket = i;
	}
	put_header(&file->header, out);
	op_bytes_append(out, descriptor, sizeof(descriptor));
	op_bytes_append(out, nodes, descriptor[0] * sizeof(*nodes));
	op_bytes_append(out, buckets, descriptor[0] * sizeof(*buckets));
}
