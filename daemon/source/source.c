#include "daemon/source/source.h"

#include "libop/base/clock.h"
#include "libop/events/resolve.h"

#define DEFAULT_RING_BYTES ((size_t)256 * 1024)
#define MAX_STACK_RING_BYTES ((size_t)32 << 20)

/* For an event that is no clock. */
#define ASSUMED_RATE 5000

size_t source_ring_bytes(const struct source_config *config, size_t sample_bytes)
{
	uint64_t rate = 0;

	vec_each(event, &config->events)
		rate += op_event_is_clock(event) ? OP_NS_PER_S / event->count : ASSUMED_RATE;
	/* Enough to ride out a second in which we do not get to run; with stack copies, less. */
	if (!config->stacks.depth)
		return (size_t)OP_MAX(rate * sample_bytes, DEFAULT_RING_BYTES);
	return (size_t)OP_MAX(OP_MIN(rate / 16 * (sample_bytes + 1024 + config->stacks.copy_bytes),
				     MAX_STACK_RING_BYTES),
			      4 * DEFAULT_RING_BYTES);
}
