/* Times as nanoseconds. */
#ifndef OP_CLOCK_H
#define OP_CLOCK_H

#include <stdint.h>
#include <time.h>

#define OP_NS_PER_MS UINT64_C(1000000)
#define OP_NS_PER_S UINT64_C(1000000000)

static inline uint64_t op_timespec_ns(struct timespec time)
{
	return (uint64_t)time.tv_sec * OP_NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline uint64_t op_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return op_timespec_ns(now);
}

/* The clock of every record from the kernel. */
static inline uint64_t op_monotonic_ns(void)
{
	return op_clock_ns(CLOCK_MONOTONIC);
}

static inline double op_seconds(uint64_t ns)
{
	return (double)ns / (double)OP_NS_PER_S;
}

#endif
