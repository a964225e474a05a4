#include "burn.h"

#include <stdint.h>
#include <time.h>

/* Each step waits for the last, so the two loops run at one speed wherever they lie. */
#define STEP(x) __asm__ volatile("" : "=r"(x) : "0"((x) * (x) + 12345))

__attribute__((noipa, aligned(64))) uint32_t heavy(uint32_t x, long steps)
{
	/* clang-format off */
	while (steps--) { STEP(x); STEP(x); STEP(x); STEP(x); } /* the hot line */
	/* clang-format on */
	return x;
}

__attribute__((noipa, aligned(64))) uint32_t light(uint32_t x, long steps)
{
	/* clang-format off */
	while (steps--) { STEP(x); STEP(x); STEP(x); STEP(x); } /* the cool line */
	/* clang-format on */
	return x;
}

static double cpu_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/*
 * Short rounds, so that a busy host slows both alike. Their lengths vary, within a run and between
 * runs, so that no sampling period fits them, not even over many short processes.
 */
void burn(double seconds)
{
	uint32_t random = (uint32_t)(uint64_t)(cpu_seconds() * 1e9);

	for (double end = cpu_seconds() + seconds; cpu_seconds() < end;) {
		random = random * 1664525 + 1013904223;

		long steps = 10000 + (random >> 16) % 20000;

		light(heavy(random, 3 * steps), steps);
	}
}
