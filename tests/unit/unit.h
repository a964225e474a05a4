/* What the unit tests share. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* After those, which it needs. */
#include <cmocka.h>
#include <fcntl.h>

#include "libdb/session/tree.h"
#include "libop/base/error.h"
#include "libop/base/file.h"

#define assert_has(text, part)                                       \
	do {                                                         \
		if (!strstr(text, part))                             \
			fail_msg("\"%s\" lacks \"%s\"", text, part); \
	} while (0)

#define UNUSED_STATE void **state __attribute__((unused))

/* Runs the test in an empty directory. */
#define unit_test_in_dir(test) cmocka_unit_test_setup_teardown(test, enter_new_dir, remove_dir)

static inline int enter_new_dir(void **path)
{
	*path = concat(getenv("TMPDIR") ?: "/tmp", "/oprofile-unit.XXXXXX", NULL);
	return !mkdtemp(*path) || chdir(*path);
}

static inline int remove_dir(void **path)
{
	OP_AUTO_FREE char *owned = *path;

	return chdir("/") || !db_tree_remove(AT_FDCWD, owned);
}

static inline void put_file(const char *path, const void *bytes, size_t size)
{
	OP_AUTO_CLOSE int fd = db_tree_create(AT_FDCWD, path, 0644);

	assert_true(op_write_all(fd, bytes, size));
}

static inline void put_text_file(const char *path, const char *text)
{
	put_file(path, text, strlen(text));
}

/* Keeps the last notice. */
struct heard {
	struct op_notifier notifier;
	struct op_error last;
	int count;
};

static inline void hear(void *context, const char *text)
{
	struct heard *heard = context;

	op_error_set(&heard->last, "%s", text);
	heard->count++;
}

#define HEARD(name) struct heard name = { .notifier = { hear, &name } }

#endif
