/* Sessions on disk: every flush once, whatever is cut or changed. */
#include <sys/wait.h>

#include "libdb/session/reader.h"
#include "libdb/session/writer.h"
#include "tests/unit/unit.h"

#define SESSION "samples/current"

struct recording {
	struct db_dir *dir;
	struct db_writer *writer;
};

static struct recording begin(void)
{
	struct op_error err;
	struct recording recording = { db_dir_open(".", &err) };

	recording.writer =
		db_writer_open(recording.dir, DB_CURRENT, (struct db_writer_options){ 0 }, &err);
	assert_non_null(recording.writer);
	return recording;
}

static void end(struct recording *recording)
{
	db_writer_close(recording->writer);
	db_dir_close(recording->dir);
}

static void append(struct recording *recording, const char *name, uint64_t count)
{
	OP_CLEANUP(db_data_free) struct db_data flush = { 0 };
	uint32_t image = db_data_add_image(&flush, &(struct db_image_key){ .name = name }, 0);
	struct db_context context = { db_data_add_event(&flush, &(struct op_event){ .name = "E" }),
				      image, DB_ALL, DB_ALL, DB_ALL };
	struct op_error err;

	db_data_add_count(
		&flush, image,
		(struct db_count){ 0x1234, count, db_data_add_context(&flush, &context) });
	assert_true(db_writer_append(recording->writer, &flush, &err));
}

static void fold(struct recording *recording)
{
	struct op_error err;

	assert_true(db_writer_fold(recording->writer, &err));
}

static uint64_t read_total(struct heard *heard)
{
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	struct op_error err;
	uint64_t total = 0;

	heard->count = 0;
	if (!db_session_read(SESSION, NULL, &data, &heard->notifier, &err))
		hear(heard, err.text);
	vec_each(image, &data.images)
		total += db_image_samples(image);
	return total;
}

static void counts_pass_32_bits_and_survive_folds(UNUSED_STATE)
{
	OP_CLEANUP(end) struct recording recording = begin();
	HEARD(heard);

	for (uint64_t i = 1; i <= 5; i++) {
		append(&recording, i % 2 ? "/a" : "/b", UINT32_MAX);
		if (i > 2)
			fold(&recording);
		assert_int_equal(read_total(&heard), i * UINT32_MAX);
	}
}

static void a_journal_cut_anywhere_gives_whole_flushes(UNUSED_STATE)
{
	OP_CLEANUP(end) struct recording recording = begin();
	OP_CLEANUP(op_bytes_free) op_bytes journal = { 0 };
	uint64_t last = 0;
	HEARD(heard);

	append(&recording, "/a", 1);
	append(&recording, "/a", 10);
	assert_true(op_read_file(AT_FDCWD, SESSION "/journal.1", 1000, &journal));
	for (size_t size = 0; size <= journal.count; size++) {
		put_file(SESSION "/journal.1", journal.items, size);

		uint64_t total = read_total(&heard);

		assert_true(total >= last && (total == 0 || total == 1 || total == 11));
		last = total;
	}
	assert_int_equal(last, 11);
}

static void no_flipped_bit_or_cut_passes_in_silence(UNUSED_STATE)
{
	static const char *const paths[] = { SESSION "/manifest", SESSION "/{root}/a/no-id.2",
					     SESSION "/journal.3" };
	OP_CLEANUP(end) struct recording recording = begin();
	HEARD(heard);

	append(&recording, "/a", 1);
	fold(&recording);
	append(&recording, "/a", 10);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

		assert_true(op_read_file(AT_FDCWD, paths[i], 1000, &bytes));
		for (size_t bit = 0; bit < bytes.count * 8; bit += 3) {
			bytes.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
			put_file(paths[i], bytes.items, bytes.count);
			bytes.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
			assert_in_range(read_total(&heard), 0, 10);
			assert_true(heard.count);
		}
		/* A journal's tail is torn by any kill; its run then says that it was cut off. */
		for (size_t size = 0; !strstr(paths[i], "journal") && size < bytes.count; size++) {
			put_file(paths[i], bytes.items, size);
			assert_in_range(read_total(&heard), 0, 10);
			assert_true(heard.count);
		}
		put_file(paths[i], bytes.items, bytes.count);
	}
	assert_int_equal(read_total(&heard), 11);
}

static void no_image_name_leads_outside_the_session(UNUSED_STATE)
{
	OP_CLEANUP(end) struct recording recording = begin();
	HEARD(heard);

	append(&recording, "/../../../escaped", 1);
	fold(&recording);
	assert_true(op_is_directory(SESSION "/{root}/escaped"));
	assert_int_equal(read_total(&heard), 1);
}

static void a_reader_sees_each_flush_once_during_folds(UNUSED_STATE)
{
	OP_CLEANUP(end) struct recording recording = begin();
	uint64_t last = 0;
	HEARD(heard);
	pid_t writer = fork();

	for (int i = 0; !writer && i < 300; i++) {
		append(&recording, i % 3 ? "/a" : "/b", 1);
		fold(&recording);
	}
	if (!writer)
		_exit(0);
	while (!waitpid(writer, NULL, WNOHANG)) {
		uint64_t total = read_total(&heard);

		assert_in_range(total, last, 300);
		assert_int_equal(heard.count, 0);
		last = total;
	}
	assert_int_equal(read_total(&heard), 300);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		unit_test_in_dir(counts_pass_32_bits_and_survive_folds),
		unit_test_in_dir(a_journal_cut_anywhere_gives_whole_flushes),
		unit_test_in_dir(no_flipped_bit_or_cut_passes_in_silence),
		unit_test_in_dir(no_image_name_leads_outside_the_session),
		unit_test_in_dir(a_reader_sees_each_flush_once_during_folds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
