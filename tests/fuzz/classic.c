/* OProfile's sample files, and their paths. */
#include "libdb/classic/file.h"
#include "libdb/classic/path.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_CLEANUP(db_classic_file_free) struct db_classic_file file = { 0 };
	OP_CLEANUP(db_classic_file_free) struct db_classic_file again = { 0 };
	OP_CLEANUP(op_bytes_free) op_bytes native = { 0 };
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	struct db_classic_path path;
	struct op_error err;

	db_classic_path_parse(text, &path);
	if (!db_classic_parse(&(op_bytes){ (uint8_t *)data, size }, &file, &err))
		return 0;
	db_classic_encode(&file, &native);
	assert(db_classic_parse(&native, &again, &err) &&
	       again.entries.count == file.entries.count);
	return 0;
}
