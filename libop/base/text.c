#include "libop/base/text.h"

#include <errno.h>
#include <libiberty/safe-ctype.h>
#include <stdio.h>

char *op_vformat(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		xmalloc_failed(strlen(format));
	return text;
}

char *op_format(const char *format, ...)
{
	va_list args;

	va_start(args, format);

	char *text = op_vformat(format, args);

	va_end(args);
	return text;
}

void op_strings_free(op_strings *strings)
{
	vec_each(string, strings)
		free(*string);
	vec_free(strings);
}

bool op_strings_contain(const op_strings *strings, const char *wanted)
{
	vec_each(string, strings) {
		if (!strcmp(*string, wanted))
			return true;
	}
	return false;
}

char *op_strings_join(const op_strings *strings, const char *separator)
{
	char *joined = xstrdup("");

	for (size_t i = 0; i < strings->count; i++)
		joined = reconcat(joined, joined, i ? separator : "", strings->items[i], NULL);
	return joined;
}

void op_list_split(const char *list, op_strings *items)
{
	OP_AUTO_FREE char *item = xmalloc(strlen(list) + 1);

	while (*list) {
		size_t length = 0;

		for (; *list && *list != ','; list++) {
			if (list[0] == '\\' && list[1] == ',')
				list++;
			item[length++] = *list;
		}
		item[length] = '\0';
		list += *list == ',';

		const char *trimmed = op_trim(item);

		if (*trimmed)
			vec_push(items, xstrdup(trimmed));
	}
}

char *op_list_join(const op_strings *items)
{
	VEC(char) list = { 0 };

	vec_each(item, items) {
		if (item != items->items)
			vec_push(&list, ',');
		for (const char *c = *item; *c; c++) {
			if (*c == ',')
				vec_push(&list, '\\');
			vec_push(&list, *c);
		}
	}
	vec_push(&list, '\0');
	return list.items;
}

char *op_trim(char *text)
{
	size_t length = strlen(text);

	while (length && ISSPACE(text[length - 1]))
		text[--length] = '\0';
	while (ISSPACE(*text))
		text++;
	return text;
}

const char *op_skip_prefix(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);

	return strncmp(text, prefix, length) ? NULL : text + length;
}

bool op_has_suffix(const char *text, const char *suffix)
{
	size_t length = strlen(text), suffix_length = strlen(suffix);

	return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}

bool op_parse_u64(const char *text, int base, uint64_t *value)
{
	char *end;

	/* strtoull would take blanks and a sign. */
	if (!ISXDIGIT(*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, base);
	return !errno && !*end;
}

/* The length of the printable character at `bytes`, or 0. Not by locale: output must not vary. */
static size_t printable_length(const unsigned char *bytes)
{
	static const uint32_t smallest[] = { 0, 0, 0xa0, 0x800, 0x10000 };

	if (bytes[0] < 0x80)
		return bytes[0] >= 0x20 && bytes[0] != 0x7f;
	if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
		return 0;

	size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
	uint32_t code = bytes[0] & (0x7fU >> length);

	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3f);
	}
	bool surrogate = code >= 0xd800 && code <= 0xdfff;
	bool not_a_character = code == 0xfffe || code == 0xffff || code > 0x10ffff;

	return code < smallest[length] || surrogate || not_a_character ? 0 : length;
}

char *op_printable(const char *name)
{
	char *copy = xmalloc(strlen(name) * 4 + 1);
	char *out = copy;

	while (*name) {
		size_t length = printable_length((const unsigned char *)name);

		if (length) {
			out = mempcpy(out, name, length);
			name += length;
		} else {
			out += snprintf(out, 5, "\\x%02x", (unsigned char)*name++);
		}
	}
	*out++ = '\0';
	return xrealloc(copy, (size_t)(out - copy));
}

char *op_shell_quote(const char *word)
{
	bool plain = *word;

	for (const char *c = word; *c; c++)
		plain &= ISALNUM(*c) || strchr("-_./:=+,@", *c);
	if (plain)
		return xstrdup(word);

	char *quoted = xmalloc(strlen(word) * 4 + 3);
	char *out = stpcpy(quoted, "'");

	for (; *word; word++)
		out = *word == '\'' ? stpcpy(out, "'\\''") : mempcpy(out, word, 1);
	stpcpy(out, "'");
	return quoted;
}

static int folded(char c)
{
	return c == '-' ? '_' : TOUPPER(c);
}

/* `a` may end at a comma. */
static bool is_first_item(const char *a, const char *b)
{
	for (; *a && folded(*a) == folded(*b); a++, b++)
		;
	return (!*a || *a == ',') && !*b;
}

bool op_same_name(const char *a, const char *b)
{
	return is_first_item(a, b) && !strchr(a, ',');
}

bool op_names_contain(const char *list, const char *name)
{
	for (; *list; list += *list == ',') {
		if (is_first_item(list, name))
			return true;
		list = strchrnul(list, ',');
	}
	return false;
}

bool op_parse_size(const char *text, uint64_t *bytes)
{
	static const char *const units[] = { ",b", "k,kb,kib", "m,mb,mib", "g,gb,gib", "t,tb,tib" };
	OP_AUTO_FREE char *digits = xstrndup(text, strspn(text, "0123456789."));
	const char *unit = text + strlen(digits) + strspn(text + strlen(digits), " ");
	char *end;
	double size = strtod(digits, &end);

	for (size_t i = 0; *digits && !*end && i < ARRAY_SIZE(units) && size < 1e18; i++) {
		if (op_names_contain(units[i], unit)) {
			*bytes = (uint64_t)size;
			return true;
		}
		size *= 1024;
	}
	return false;
}
