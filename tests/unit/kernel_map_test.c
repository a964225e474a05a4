/* Kernel addresses, on a made-up /proc. */
#include "daemon/kernel/kernel_map.h"
#include "libop/base/clock.h"
#include "tests/unit/unit.h"

#define KALLSYMS                                                                            \
	"ff001000 T _stext\nff001000 T first\nff001100 t __pfx_second\nff001110 t second\n" \
	"ff002000 D _etext\nff100000 t entry\t[hello]\n"

static void expect(struct kernel_map *map, uint64_t address, const char *image, const char *name)
{
	struct db_symbol symbol = { .name = "" };
	uint64_t offset;
	const struct code *code = kernel_map_find(map, address, op_monotonic_ns(), &offset);

	name_table_find(&code->names, offset, &symbol);
	assert_string_equal(code->key.name, image);
	assert_string_equal(symbol.name, name);
	assert_in_range(offset, 0, 0x1000);
}

static void addresses_become_offsets_and_names(UNUSED_STATE)
{
	struct kernel_map *map = kernel_map_new(&(struct kernel_config){ .root = "." }, NULL);

	put_text_file("proc/kallsyms", KALLSYMS);
	put_text_file("proc/modules", "hello 4096 0 - Live 0xff100000\n");
	expect(map, 0xff001004, DB_KERNEL_NAME, "first");
	expect(map, 0xff001110, DB_KERNEL_NAME, "second");
	expect(map, 0xff100010, "/hello", "entry");
	expect(map, 0xff200000, "[other kernel code]", "");
	kernel_map_free(map);
}

static void names_are_kept_for_one_boot_only(UNUSED_STATE)
{
	static const char *const steps[][3] = {
		{ "one", KALLSYMS, "second" },
		{ "one", "ff001000 T _stext\n", "second" },
		{ "two", "ff001000 T _stext\nff001110 t other\nff002000 T _etext\n", "other" }
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		struct kernel_map *map =
			kernel_map_new(&(struct kernel_config){ .root = "." }, NULL);

		put_text_file("proc/sys/kernel/random/boot_id", steps[i][0]);
		put_text_file("proc/kallsyms", steps[i][1]);
		expect(map, 0xff001110, DB_KERNEL_NAME, steps[i][2]);
		kernel_map_free(map);
	}
}

static void hidden_addresses_give_one_row_and_a_notice(UNUSED_STATE)
{
	HEARD(heard);
	struct kernel_map *map =
		kernel_map_new(&(struct kernel_config){ .root = "." }, &heard.notifier);

	put_text_file("proc/kallsyms", "00000000 T _stext\n00000000 T _etext\n");
	expect(map, 0xff001004, DB_NO_VMLINUX_NAME, "");
	assert_has(heard.last.text, "hides its addresses");
	kernel_map_free(map);
}

static void a_wrong_vmlinux_gives_way_to_kallsyms(UNUSED_STATE)
{
	HEARD(heard);
	struct kernel_map *map =
		kernel_map_new(&(struct kernel_config){ ".", "/proc/self/exe" }, &heard.notifier);

	put_text_file("proc/kallsyms", KALLSYMS);
	expect(map, 0xff001004, DB_KERNEL_NAME, "first");
	assert_has(heard.last.text, "not the vmlinux of the running kernel");
	kernel_map_free(map);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		unit_test_in_dir(addresses_become_offsets_and_names),
		unit_test_in_dir(names_are_kept_for_one_boot_only),
		unit_test_in_dir(hidden_addresses_give_one_row_and_a_notice),
		unit_test_in_dir(a_wrong_vmlinux_gives_way_to_kallsyms),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
