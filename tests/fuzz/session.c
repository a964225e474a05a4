/* A block's framing, and its payload: a fuzzer would never get past the checksums to that. */
#include "libdb/format/codec.h"
#include "libdb/session/manifest.h"
#include "libdb/stacks.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>
#include <sys/mman.h>

static uint64_t total_of(const struct db_data *data)
{
	uint64_t total = db_data_stack_samples(data);

	vec_each(image, &data->images)
		total += db_image_samples(image);
	return total;
}

static void try_data(const op_bytes *payload)
{
	OP_CLEANUP(op_bytes_free) op_bytes block = { 0 };
	OP_CLEANUP(db_data_free) struct db_data first = { 0 };
	OP_CLEANUP(db_data_free) struct db_data second = { 0 };
	struct op_error err;

	db_block_pack(&block, DB_BLOCK_DATA, payload, &err);
	if (db_data_unpack(&(struct db_cursor){ block.items, block.count }, &first) != DB_BLOCK_OK)
		return;
	block.count = 0;
	db_data_pack(&first, &block, &err);
	assert(db_data_unpack(&(struct db_cursor){ block.items, block.count }, &second) ==
	       DB_BLOCK_OK);
	assert(total_of(&first) == total_of(&second));
}

static void try_manifest(const op_bytes *payload)
{
	OP_CLEANUP(db_manifest_free) struct db_manifest manifest = { 0 };

	if (!db_manifest_decode(payload, &manifest))
		return;
	vec_each(file, &manifest.files) {
		OP_AUTO_FREE char *path = db_manifest_file_path(&manifest, file);

		assert(*path == '{' && !strstr(path, "/../"));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_CLEANUP(db_data_free) struct db_data framed = { 0 };
	const op_bytes payload = { (uint8_t *)data, size };

	for (struct db_cursor in = { data, size };
	     db_data_unpack(&in, &framed) == DB_BLOCK_DAMAGED;)
		;
	try_data(&payload);
	try_manifest(&payload);
	return 0;
}
