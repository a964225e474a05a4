/* Something to profile: counts distinct words in a text, the slow way. scripts/quickstart runs it.
 */
#include <stdint.h>
#include <stdio.h>

#define WORDS 150000
#define VOCABULARY 20000

static uint32_t seen[VOCABULARY];
static int seen_count;

/* Stands in for reading and hashing the next word. */
__attribute__((noinline)) static uint32_t next_word(uint32_t *state)
{
	for (int round = 0; round < 1000; round++)
		*state = *state * 1664525 + 1013904223;
	return (*state >> 8) % VOCABULARY;
}

/* The hot spot: a search through every word so far. */
__attribute__((noinline)) static void remember(uint32_t word)
{
	for (int i = 0; i < seen_count; i++) {
		if (seen[i] == word)
			return;
	}
	seen[seen_count++] = word;
}

int main(void)
{
	uint32_t state = 1;

	for (int i = 0; i < WORDS; i++)
		remember(next_word(&state));
	printf("%d distinct words\n", seen_count);
	return 0;
}
