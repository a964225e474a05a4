#include "daemon/count/slicer.h"

#define STEP_NS OP_NS_PER_S
/* Not worth a slice of its own: the two clocks drift apart by less. */
#define SLIVER_NS (100 * OP_NS_PER_MS)

void slicer_begin(struct slicer *slicer, struct slicer_time now)
{
	uint64_t length = slicer->length_ns;

	if (slicer->by_wall_clock)
		slicer->due_ns =
			now.monotonic_ns + SLIVER_NS + length - (now.unix_ns + SLIVER_NS) % length;
	else if (!slicer->due_ns)
		slicer->due_ns = now.monotonic_ns + length;
	else if (slicer->due_ns <= now.monotonic_ns)
		slicer->due_ns += ((now.monotonic_ns - slicer->due_ns) / length + 1) * length;
	slicer->start = now;
	slicer->is_open = true;
}

bool slicer_is_due(const struct slicer *slicer, struct slicer_time now)
{
	uint64_t expected = slicer->start.unix_ns + now.monotonic_ns - slicer->start.monotonic_ns;

	return now.monotonic_ns >= slicer->due_ns ||
	       OP_MAX(expected, now.unix_ns) - OP_MIN(expected, now.unix_ns) > STEP_NS;
}

struct op_span slicer_span(const struct slicer *slicer, uint64_t monotonic_ns)
{
	int64_t from_ms = (int64_t)(slicer->start.unix_ns / OP_NS_PER_MS);

	return (struct op_span){
		from_ms,
		from_ms + 1 + (int64_t)((monotonic_ns - slicer->start.monotonic_ns) / OP_NS_PER_MS)
	};
}

struct db_run slicer_part_of(const struct slicer *slicer, const struct db_run *run,
			     uint64_t monotonic_ns)
{
	struct db_run part = *run;

	part.finished = true;
	part.covered = slicer_span(slicer, monotonic_ns);
	part.duration_ns = (uint64_t)(part.covered.until_ms - part.covered.from_ms) * OP_NS_PER_MS;
	part.samples -= slicer->before.samples;
	part.stacks -= slicer->before.stacks;
	part.complete_stacks -= slicer->before.complete_stacks;
	for (size_t i = 0; i < DB_LOSS_COUNT; i++)
		part.lost[i] -= slicer->before.lost[i];
	return part;
}
