#include "libpp/text/brief.h"

#include <libiberty/safe-ctype.h>

#include "libop/base/text.h"

#define ELLIPSIS "…"

/* The length of what has brackets or a blank that do not part a name, or else 1. */
static size_t token_length(const char *name, const char *at)
{
	static const char *const whole[] = { "(anonymous namespace)", "operator()", "operator ",
					     "->" };
	const char *sign = op_skip_prefix(at, "operator");

	if (sign && at > name && ISIDNUM(at[-1]))
		return 1;
	for (size_t i = 0; i < ARRAY_SIZE(whole); i++) {
		if (op_skip_prefix(at, whole[i]))
			return strlen(whole[i]);
	}
	if (!sign)
		return 1;
	sign += strspn(sign, "<>=-");
	return (size_t)(sign - at) + (*sign == ' ');
}

/* Of the list that opens at `at`, or of all the rest. Inside parentheses, "<" may be a sign. */
static size_t list_length(const char *name, const char *at)
{
	int angles = 0, parentheses = 0;

	for (const char *next = at; *next; next += token_length(name, next)) {
		if (token_length(name, next) > 1)
			continue;
		parentheses += (*next == '(') - (*next == ')');
		angles += parentheses ? 0 : (*next == '<') - (*next == '>');
		if (!angles && !parentheses)
			return (size_t)(next - at) + 1;
	}
	return strlen(at);
}

/* Rust's "<T as Trait>::f" and Go's "(*T).f" follow no name, and say whose function it is. */
static bool opens_list(const char *name, const char *at, bool follows_token)
{
	return (*at == '<' || *at == '(') && token_length(name, at) == 1 && at > name &&
	       (follows_token || !strchr(" .:<(", at[-1]));
}

char *pp_brief_name(const char *name)
{
	char *brief = xmalloc(strlen(name) + 1), *end = brief, *word = brief, *start = brief;
	size_t length = 0;

	for (const char *at = name; *at; at += length) {
		size_t list = opens_list(name, at, length > 1) ? list_length(name, at) : 0;

		length = list ?: token_length(name, at);
		/* Only a function template has a return type in its name. */
		if (list && *at == '<' && at[list] == '(' && start == brief)
			start = word;
		if (list > strlen("<" ELLIPSIS ">") && strchr(">)", at[list - 1]))
			end = stpcpy(end, *at == '<' ? "<" ELLIPSIS ">" : "(" ELLIPSIS ")");
		else
			end = mempcpy(end, at, length);
		word = *at == ' ' ? end : word;
	}
	*end = '\0';
	return memmove(brief, start, (size_t)(end - start) + 1);
}
