/* A JIT map that is written again and again. */
#include "daemon/jit/map.h"
#include "tests/unit/unit.h"

static void parse(struct jit_map *map, const char *text)
{
	OP_AUTO_FREE char *copy = xstrdup(text);

	jit_map_parse(map, copy, strlen(copy));
}

static void a_repeated_entry_takes_no_room(UNUSED_STATE)
{
	OP_CLEANUP(jit_map_free) struct jit_map map;

	jit_map_init(&map, 1, 1);
	parse(&map, "10 10 a\n20 10 b\n");
	parse(&map, "10 10 a\n20 10 c\n");
	assert_int_equal(map.code->names.entries.count, 3);
	assert_int_equal(jit_map_find(&map, 0x10)->offset, 0);
	assert_int_equal(jit_map_find(&map, 0x20)->offset, 0x20);
}

static void changing_entries_fill_it(UNUSED_STATE)
{
	OP_CLEANUP(jit_map_free) struct jit_map map;
	OP_AUTO_FREE char *text = op_format("10 1 %04000d\n10 1 %04000d\n", 1, 2);

	jit_map_init(&map, 1, 1);
	for (off_t done = 0; done < JIT_MAX_MAP_BYTES; done += 8000)
		parse(&map, text);
	assert_true(jit_map_is_full(&map));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_repeated_entry_takes_no_room),
		cmocka_unit_test(changing_entries_fill_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
