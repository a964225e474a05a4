#include "libpp/symbolize/demangle.h"

#include <libiberty/demangle.h>

#include "libop/base/text.h"

/* `replacement` is no longer than the `length` characters at `at`. */
static void replace(char *at, size_t length, const char *replacement)
{
	char *end = mempcpy(at, replacement, strlen(replacement));

	memmove(end, at + length, strlen(at + length) + 1);
}

static void replace_all(char *name, const char *text, const char *replacement)
{
	for (char *at = name; (at = strstr(at, text));)
		replace(at, strlen(text), replacement);
}

/* `opening` ends with the "<" of a template argument; drops it to the matching ">". */
static void drop_argument(char *name, const char *opening)
{
	for (char *at = name; (at = strstr(at, opening));) {
		size_t length = strlen(opening);

		for (int depth = 1; depth && at[length]; length++)
			depth += (at[length] == '<') - (at[length] == '>');
		/* In a function's parameters it is no default. */
		if (!strncmp(at + length, " >", 2) || at[length] == '>')
			replace(at, length, "");
		else
			at += length;
	}
}

static void shorten(char *name)
{
	/* Last arguments first. */
	static const char *const defaults[] = { ", std::allocator<", ", std::char_traits<",
						", std::less<",	     ", std::equal_to<",
						", std::hash<",	     ", std::default_delete<" };
	static const char *const shorter[][2] = {
		{ "std::__cxx11::", "" },
		{ "std::__1::", "" },
		{ "std::", "" },
		{ " >", ">" },
		{ "basic_string<char>", "string" },
		{ "basic_string<wchar_t>", "wstring" },
		{ "basic_string_view<char>", "string_view" },
		{ "basic_ostream<char>", "ostream" },
		{ "basic_istream<char>", "istream" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++)
		drop_argument(name, defaults[i]);
	for (size_t i = 0; i < ARRAY_SIZE(shorter); i++)
		replace_all(name, shorter[i][0], shorter[i][1]);
}

char *pp_demangle(const char *name, enum pp_demangling style)
{
	/* "@plt" and symbol versions are not part of the mangling. */
	size_t length = strcspn(name, "@");
	OP_AUTO_FREE char *mangled = xstrndup(name, length);
	OP_AUTO_FREE char *plain = NULL;

	if (style != PP_DEMANGLE_NONE && name[0] == '_')
		plain = cplus_demangle(mangled, DMGL_PARAMS | DMGL_ANSI |
							(name[1] == 'D' ? DMGL_DLANG : DMGL_AUTO));
	if (!plain)
		return xstrdup(name);
	if (style == PP_DEMANGLE_SMART)
		shorten(plain);
	return concat(plain, name + length, NULL);
}
