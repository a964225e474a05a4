/* The settings file, as we write it and as people edit it. */
#include "libop/settings/daemonrc.h"
#include "tests/unit/unit.h"

static void any_name_survives_saving(UNUSED_STATE)
{
	OP_CLEANUP(op_daemonrc_free)
	struct op_daemonrc saved = { .session_dir = xstrdup("/a b\n#\\x41'"),
				     .kernel_range = { 16, 32 },
				     .frequency = 19 };
	OP_CLEANUP(op_daemonrc_free) struct op_daemonrc read = { 0 };
	struct op_error err;

	vec_push(&saved.images, xstrdup("/x,y"));
	vec_push(&saved.images, xstrdup("/z "));
	assert_true(op_daemonrc_write(&saved, "rc", &err));
	assert_true(op_daemonrc_read(&read, "rc", &err));
	assert_string_equal(read.session_dir, saved.session_dir);
	assert_int_equal(read.images.count, 2);
	assert_string_equal(read.images.items[1], "/z ");
	assert_int_equal(read.kernel_range.end, 32);
	assert_int_equal(read.frequency, 19);
}

static void an_edited_file_reads_as_a_clean_one(UNUSED_STATE)
{
	OP_CLEANUP(op_daemonrc_free) struct op_daemonrc read = { 0 };
	struct op_error err;

	put_text_file(
		"rc",
		"\xef\xbb\xbf# mine\r\n\r\n session_dir = \"/s #1\" # here\r\nvmlinux=None\r\n"
		"CHOSEN_EVENTS_0=TIMER:5\r\nCOLOUR=red\r\nSeparate_Kernel=1");
	assert_true(op_daemonrc_read(&read, "rc", &err));
	assert_string_equal(read.session_dir, "/s #1");
	assert_string_equal(read.vmlinux, "none");
	assert_int_equal(read.events.items[0].count, 5);
	assert_true(read.separation.kernel && read.separation.library);
	assert_string_equal(read.foreign_lines.items[0], "COLOUR=red");
}

static void a_bad_line_is_named(UNUSED_STATE)
{
	OP_CLEANUP(op_daemonrc_free) struct op_daemonrc read = { 0 };
	struct op_error err;

	put_text_file("rc", "CALLGRAPH=0\nSEPARATE_CPU=yes\n");
	assert_false(op_daemonrc_read(&read, "rc", &err));
	assert_has(err.text, "rc, line 2: SEPARATE_CPU \"yes\"");
	put_text_file("rc", "SESSION_DIR=~/s\n");
	assert_false(op_daemonrc_read(&read, "rc", &err));
	assert_has(err.text, "rc, line 1: no shell expands");
	put_file("rc",
		 "\xff\xfe"
		 "A\0=\0",
		 6);
	assert_false(op_daemonrc_read(&read, "rc", &err));
	assert_has(err.text, "UTF-16");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		unit_test_in_dir(any_name_survives_saving),
		unit_test_in_dir(an_edited_file_reads_as_a_clean_one),
		unit_test_in_dir(a_bad_line_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
