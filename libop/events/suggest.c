#include "libop/events/suggest.h"

#include <libiberty/safe-ctype.h>
#include <stdio.h>

static bool differ(char a, char b)
{
	return TOUPPER(a) != TOUPPER(b) && (ISALNUM(a) || ISALNUM(b));
}

/* Levenshtein's. Both are shorter than OP_EVENT_NAME_SIZE. */
static size_t distance_between(const char *a, const char *b)
{
	size_t row[OP_EVENT_NAME_SIZE], length = strlen(b);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t replaced = diagonal + differ(*a, b[j - 1]);

			diagonal = row[j];
			row[j] = OP_MIN(replaced, OP_MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

void op_suggestion_offer(struct op_suggestion *suggestion, const char *name)
{
	size_t length = strlen(suggestion->typed);

	if (OP_MAX(length, strlen(name)) >= OP_EVENT_NAME_SIZE)
		return;

	size_t distance = distance_between(suggestion->typed, name);

	if (distance > OP_MAX(length / 3, 2) || distance >= length ||
	    (*suggestion->best && distance >= suggestion->distance))
		return;
	suggestion->distance = distance;
	snprintf(suggestion->best, sizeof(suggestion->best), "%s", name);
}
