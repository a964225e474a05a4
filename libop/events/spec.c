#include "libop/events/spec.h"

#include <inttypes.h>
#include <stdio.h>

#include "libop/base/text.h"

#define OTHER_FIELDS "[:UNITMASK[:KERNEL[:USER]]]"

/* A field that is absent reads as an empty one. */
static const char *next_field(char **rest)
{
	char *field = strsep(rest, ":");

	return field ? op_trim(field) : "";
}

static bool parse_mode(const char *field, bool *mode)
{
	*mode = strcmp(field, "0") != 0;
	return !*field || !*mode || !strcmp(field, "1");
}

static bool parse_count(const char *field, uint64_t *count)
{
	/* Leading zeroes do not make a count octal. */
	int base = op_skip_prefix(field, "0x") ? 16 : 10;

	return !*field || (op_parse_u64(field, base, count) && *count <= INT64_MAX);
}

static bool parse(const char *text, bool has_count, struct op_event_spec *spec,
		  struct op_error *err)
{
	const char *syntax = has_count ? "NAME:COUNT" OTHER_FIELDS : "NAME" OTHER_FIELDS;
	OP_AUTO_FREE char *copy = xstrdup(text);
	char *rest = copy;
	const char *name = next_field(&rest);
	const char *count = has_count ? next_field(&rest) : "";
	const char *mask = next_field(&rest);
	const char *kernel = next_field(&rest);
	const char *user = next_field(&rest);

	*spec = (struct op_event_spec){ .has_mask = *mask, .has_modes = *kernel || *user };
	if (!*name || rest)
		return op_fail(err, "event \"%s\" is not of the form %s", text, syntax);
	if (strlen(name) >= sizeof(spec->name) || strlen(mask) >= sizeof(spec->mask))
		return op_fail(err, "event \"%.40s...\": a name has at most %zu characters", text,
			       sizeof(spec->name) - 1);
	if (!parse_count(count, &spec->count))
		return op_fail(err,
			       "event \"%s\": the count \"%s\" is not a whole number; write %s",
			       text, count, syntax);
	if (!parse_mode(kernel, &spec->kernel) || !parse_mode(user, &spec->user))
		return op_fail(err, "event \"%s\": KERNEL and USER are 0 or 1 in %s", text, syntax);
	if (!spec->kernel && !spec->user)
		return op_fail(err, "event \"%s\" samples neither mode; set KERNEL or USER to 1",
			       text);
	snprintf(spec->name, sizeof(spec->name), "%s", name);
	snprintf(spec->mask, sizeof(spec->mask), "%s", *mask ? mask : "0");
	return true;
}

bool op_event_spec_parse(const char *text, struct op_event_spec *spec, struct op_error *err)
{
	return parse(text, true, spec, err);
}

bool op_event_specs_parse(const char *list, bool have_counts, op_event_specs *specs,
			  struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_list_split(list, &items);
	if (!items.count)
		return op_fail(err, "the list of events is empty; ophelp shows what there is");
	vec_each(item, &items) {
		struct op_event_spec spec;

		if (!parse(*item, have_counts, &spec, err))
			return false;
		vec_push(specs, spec);
	}
	return true;
}

char *op_event_spec_format(const struct op_event_spec *spec)
{
	return op_format("%s:%" PRIu64 ":%s:%d:%d", spec->name, spec->count, spec->mask,
			 spec->kernel, spec->user);
}
