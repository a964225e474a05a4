/* A JIT's perf map. */
#include "daemon/jit/map.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	struct jit_map map;

	jit_map_init(&map, 1, 1);
	assert(jit_map_parse(&map, text, size) <= size);
	for (uint64_t address = 0; address < 0x200; address += 7) {
		const struct jit_entry *entry = jit_map_find(&map, address);
		struct db_symbol symbol;

		assert(!entry ||
		       (entry->start <= address && address < entry->end &&
			name_table_find(&map.code->names, entry->offset + address - entry->start,
					&symbol)));
	}
	jit_map_free(&map);
	return 0;
}
