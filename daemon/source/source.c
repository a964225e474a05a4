#include "daemon/source/source.h"

#include <sys/sysinfo.h>

#define DEFAULT_RING_BYTES ((size_t)256 * 1024)
#define MIN_STACK_RING_BYTES ((size_t)1 << 20)
#define AMPLE_STACK_RING_BYTES ((size_t)8 << 20)
#define AMPLE_STACK_BYTES_IN_ALL ((size_t)64 << 20)
#define MAX_STACK_RING_BYTES ((size_t)32 << 20)

/* The registers and a typical chain. */
#define STACK_OVERHEAD_BYTES 512

/* For an event whose rate depends on the program. */
#define ASSUMED_RATE 5000

uint64_t source_rate(const struct source_config *config)
{
	uint64_t rate = 0;

	vec_each(event, &config->events)
		rate += event->rate ?: ASSUMED_RATE;
	return rate;
}

size_t source_sample_bytes(const struct source_config *config, size_t flat_bytes)
{
	return flat_bytes +
	       (config->stacks.depth ? STACK_OVERHEAD_BYTES + config->stacks.copy_bytes : 0);
}

/* Enough to ride out a second in which we do not get to run; with stack copies, 30 ms or more. */
size_t source_ring_bytes(const struct source_config *config, size_t flat_bytes)
{
	uint64_t per_second = source_rate(config) * source_sample_bytes(config, flat_bytes);

	if (!config->stacks.depth)
		return (size_t)OP_MAX(per_second, DEFAULT_RING_BYTES);
	uint64_t ample = OP_MIN(OP_MIN(per_second, AMPLE_STACK_RING_BYTES),
				AMPLE_STACK_BYTES_IN_ALL / (size_t)get_nprocs());

	return (size_t)OP_MAX(OP_MIN(per_second * 30 / 1000, MAX_STACK_RING_BYTES),
			      OP_MAX(ample, MIN_STACK_RING_BYTES));
}
