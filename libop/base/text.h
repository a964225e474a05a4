/* Lists, numbers and names, as users type them and as they are shown. */
#ifndef OP_TEXT_H
#define OP_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "libop/base/error.h"
#include "libop/base/vec.h"

#define OP_UTF8_MARK "\xef\xbb\xbf"

/* The caller frees the result. libiberty's own pair crashes on "%zu". */
char *op_format(const char *format, ...) OP_PRINTF(1);
char *op_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
#pragma GCC poison xasprintf xvasprintf

/* Owns its strings. */
typedef VEC(char *) op_strings;

void op_strings_free(op_strings *strings);
bool op_strings_contain(const op_strings *strings, const char *wanted);

/* The caller frees the result. */
char *op_strings_join(const op_strings *strings, const char *separator);

/* Appends the non-empty items of a comma list, without blanks around them; "\," is a comma. */
void op_list_split(const char *list, op_strings *items);

/* The comma list that splits into these items. The caller frees it. */
char *op_list_join(const op_strings *items);

/* Cuts white space from both ends, in place. */
char *op_trim(char *text);

/* The rest of `text` after `prefix`, or NULL. */
const char *op_skip_prefix(const char *text, const char *prefix);
bool op_has_suffix(const char *text, const char *suffix);

/* The whole of `text` as an unsigned number. Base 0 takes 0x and octal too. */
bool op_parse_u64(const char *text, int base, uint64_t *value);

/* Case does not matter, nor "-" against "_". */
bool op_same_name(const char *a, const char *b);

/* Whether one of the comma list's items is the same name. */
bool op_names_contain(const char *list, const char *name);

/* Bytes, or a number with K, M, G or T, which are powers of 1024. */
bool op_parse_size(const char *text, uint64_t *bytes);

/*
 * A copy that is safe on a terminal and in line-based output: control characters and bytes that
 * are not UTF-8 become \xNN. The caller frees it.
 */
char *op_printable(const char *name);

/* One word that a shell reads back as `word`, for commands that we suggest. The caller frees it. */
char *op_shell_quote(const char *word);

static inline const char *op_plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif
