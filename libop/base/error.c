#include "libop/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void op_error_set(struct op_error *err, const char *format, ...)
{
	struct op_error fresh = { 0 };
	va_list args;

	va_start(args, format);
	vsnprintf(fresh.text, sizeof(fresh.text), format, args);
	va_end(args);
	*err = fresh;
}

void op_error_set_errno(struct op_error *err, const char *format, ...)
{
	int errnum = errno;
	char object[sizeof(err->text)];
	va_list args;

	va_start(args, format);
	vsnprintf(object, sizeof(object), format, args);
	va_end(args);
	op_error_set(err, "%s: %s", object, strerror(errnum));
	err->errnum = errnum;
}

void op_notify(const struct op_notifier *notifier, const char *format, ...)
{
	char text[2048];
	va_list args;

	if (!notifier)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	notifier->notify(notifier->context, text);
}
