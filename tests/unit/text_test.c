/* Lists, numbers and names. */
#include "libop/base/text.h"
#include "tests/unit/unit.h"

static void lists_survive_commas_and_blanks(UNUSED_STATE)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_list_split(" a ,, b\\,c,\r\n", &items);
	assert_int_equal(items.count, 2);
	assert_string_equal(items.items[1], "b,c");

	OP_AUTO_FREE char *joined = op_list_join(&items);

	assert_string_equal(joined, "a,b\\,c");
}

static void numbers_are_whole_and_unsigned(UNUSED_STATE)
{
	static const char *const bad[] = { "", "-1", " 1", "1x", "1.5", "18446744073709551616" };
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(op_parse_u64(bad[i], 10, &value));
	assert_true(op_parse_u64("0x10", 0, &value));
	assert_int_equal(value, 16);
}

static void only_whole_printable_characters_pass(UNUSED_STATE)
{
	OP_AUTO_FREE char *text = op_printable("caf\xc3\xa9\t\xc2\x9b\xed\xa0\x80\xc3");

	assert_string_equal(text, "caf\xc3\xa9\\x09\\xc2\\x9b\\xed\\xa0\\x80\\xc3");
}

static void suggested_words_are_quoted(UNUSED_STATE)
{
	OP_AUTO_FREE char *quoted = op_shell_quote("it's $x");

	assert_string_equal(quoted, "'it'\\''s $x'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_survive_commas_and_blanks),
		cmocka_unit_test(numbers_are_whole_and_unsigned),
		cmocka_unit_test(only_whole_printable_characters_pass),
		cmocka_unit_test(suggested_words_are_quoted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
