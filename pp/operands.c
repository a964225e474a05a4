#include "pp/operands.h"

#include "libdb/session/directory.h"
#include "libop/base/file.h"
#include "libpp/select/selection.h"

void two_sides_free(struct two_sides *sides)
{
	op_strings_free(&sides->old_words);
	op_strings_free(&sides->new_words);
}

bool operands_have_braces(const op_strings *operands)
{
	return op_strings_contain(operands, "{") || op_strings_contain(operands, "}") ||
	       op_strings_contain(operands, "{}");
}

static void add_to_both(struct two_sides *sides, const char *word)
{
	vec_push(&sides->old_words, xstrdup(word));
	vec_push(&sides->new_words, xstrdup(word));
}

static bool split_at_braces(const op_strings *operands, struct two_sides *sides,
			    struct op_error *err)
{
	size_t groups = 0, old_count = 0;
	bool is_open = false, is_sound = true;

	vec_each(word, operands) {
		if (!strcmp(*word, "{") || !strcmp(*word, "{}")) {
			is_sound &= !is_open;
			is_open = !(*word)[1];
			groups++;
		} else if (!strcmp(*word, "}")) {
			is_sound &= is_open;
			is_open = false;
		} else if (is_open) {
			vec_push(groups == 1 ? &sides->old_words : &sides->new_words,
				 xstrdup(*word));
			old_count += groups == 1;
		} else {
			add_to_both(sides, *word);
		}
	}
	return (is_sound && !is_open && groups == 2 && old_count) ||
	       op_fail(err, "write two profiles as { OLD } { NEW }, with each brace a word of its "
			    "own, and OLD not empty");
}

static bool has_below(const char *directory, const char *name)
{
	OP_AUTO_FREE char *path = concat(directory, name, NULL);

	return !access(path, F_OK);
}

/* An archive, a session directory, a session by its path or name, or a word of a specification. */
static char *word_for(const char *operand)
{
	OP_AUTO_FREE char *path = op_absolute_path(operand);
	OP_AUTO_FREE char *listed = op_list_join(&(op_strings){ &path, 1 });

	if (has_below(operand, PP_ARCHIVE_SESSION_DIR "/samples"))
		return concat("archive:", listed, NULL);
	if (has_below(operand, "/samples"))
		return concat("session:", listed, "/samples/" DB_CURRENT, NULL);
	if (has_below(operand, "/manifest") || has_below(operand, "/{root}") ||
	    strchrnul(operand, '/') < strchrnul(operand, ':'))
		return concat("session:", listed, NULL);
	return concat(strchr(operand, ':') ? "" : "session:", operand, NULL);
}

bool operands_split(const op_strings *operands, struct two_sides *sides, struct op_error *err)
{
	if (operands_have_braces(operands))
		return split_at_braces(operands, sides, err);
	if (operands->count < 2)
		return op_fail(
			err, "--compare needs two sessions or archives, such as: previous current");
	for (size_t i = 2; i < operands->count; i++)
		add_to_both(sides, operands->items[i]);
	vec_push(&sides->old_words, word_for(operands->items[0]));
	vec_push(&sides->new_words, word_for(operands->items[1]));
	return true;
}
