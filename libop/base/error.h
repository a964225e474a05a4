/*
 * How libraries speak. A call that fails returns false or NULL and fills an op_error with one line:
 * the object, the cause and, when known, the cure. What is worth saying but is no failure goes to
 * the caller's op_notifier. Only programs print.
 */
#ifndef OP_ERROR_H
#define OP_ERROR_H

#include <stdbool.h>

#define OP_PRINTF(format_arg) __attribute__((format(printf, format_arg, (format_arg) + 1)))

struct op_error {
	int errnum; /* the system's error behind it, or 0 */
	char text[1024];
};

/* The arguments may point into err->text, so that a caller can add its own context. */
void op_error_set(struct op_error *err, const char *format, ...) OP_PRINTF(2);

/* Appends ": " and the text of errno. */
void op_error_set_errno(struct op_error *err, const char *format, ...) OP_PRINTF(2);

/* Macros, so that the static analyser sees that "return op_fail(...)" is false. */
#define op_fail(err, ...) (op_error_set(err, __VA_ARGS__), false)
#define op_fail_errno(err, ...) (op_error_set_errno(err, __VA_ARGS__), false)

struct op_notifier {
	void (*notify)(void *context, const char *text);
	void *context;
};

/* A NULL notifier hears nothing. */
void op_notify(const struct op_notifier *notifier, const char *format, ...) OP_PRINTF(2);

#endif
