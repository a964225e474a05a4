#include "libpp/model/lasting.h"

#include "libop/base/text.h"

static bool is_clone_suffix(const char *text)
{
	static const char *const numbered[] = {
		".constprop.", ".isra.", ".part.",   ".cold.",
		".lto_priv.",  ".llvm.", ".__uniq.", ".specialized."
	};
	const char *rest = op_skip_prefix(text, ".cold");

	if (rest && (!*rest || *rest == ']'))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(numbered); i++) {
		rest = op_skip_prefix(text, numbered[i]);
		if (rest && *rest >= '0' && *rest <= '9')
			return true;
	}
	return false;
}

static char *without_clone_suffix(const char *name)
{
	static const char opening[] = " [clone ";
	const char *end = strchrnul(name + (*name != 0), '.');

	while (*end && !is_clone_suffix(end))
		end = strchrnul(end + 1, '.');

	char *stem = xstrndup(name, (size_t)(end - name));

	if (op_has_suffix(stem, opening))
		stem[strlen(stem) - strlen(opening)] = '\0';
	return stem;
}

/* Cuts ":LINE:COLUMN", or as much of it as there is. */
static void cut_position(char *place)
{
	for (int i = 0; i < 2; i++) {
		char *colon = strrchr(place, ':');

		if (colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")])
			*colon = '\0';
	}
}

/*
 * V8 writes "KIND:", a mark for the compiler's tier, the function, and where that begins. Any edit
 * above it moves the line, and the tier depends on timing. NULL if it is no such name.
 */
static char *without_tier_and_line(const char *name)
{
	static const char *const kinds[] = {
		"JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"
	};
	const char *function = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(kinds) && !function; i++)
		function = op_skip_prefix(name, kinds[i]);
	/* Not a C++ class of that name. */
	if (!function || *function == ':')
		return NULL;
	function += strspn(function, "~^+*'");

	/* Names and directories may both have blanks, so a path begins at the word with a slash. */
	const char *slash = strchrnul(function, '/');
	const char *blank = memrchr(function, ' ', (size_t)(slash - function));

	if (!blank)
		return NULL;

	char *stem =
		op_format("JS:%.*s %s", (int)(blank - function), function, lbasename(blank + 1));

	cut_position(stem);
	return stem;
}

const char *pp_lasting_name(struct pp_profile *profile, const char *name)
{
	OP_AUTO_FREE char *stem = without_tier_and_line(name) ?: without_clone_suffix(name);

	return op_pool_intern(&profile->pool, stem);
}
