/* Operands that name two profiles: COMMON { OLD } { NEW }, or the OLD NEW of --compare. */
#ifndef PP_OPERANDS_H
#define PP_OPERANDS_H

#include "libop/base/text.h"

struct two_sides {
	op_strings old_words;
	op_strings new_words;
};

void two_sides_free(struct two_sides *sides);

bool operands_have_braces(const op_strings *operands);

/* Each side gets the common words, and its own. Without braces, the first two operands are the
 * sides. */
bool operands_split(const op_strings *operands, struct two_sides *sides, struct op_error *err);

#endif
