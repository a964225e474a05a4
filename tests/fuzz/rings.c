/* The records of perf's rings and of the driver's, and the lines of /proc/PID/maps. */
#include "daemon/source/driver_ring.h"
#include "daemon/source/perf_parse.h"
#include "daemon/source/perf_ring.h"
#include "daemon/source/proc_scan.h"
#include "tests/fuzz/fuzz.h"

#include <zlib.h>

#define RING_BYTES 4096

/* So that the sanitizer checks all that a sample points to. */
static void read_all(void *context, const struct sample *sample)
{
	const struct raw_stack *stack = sample->stack;

	(void)context;
	if (!stack)
		return;
	free(xmemdup(stack->kernel.addresses ?: (void *)"", stack->kernel.count * 8,
		     stack->kernel.count * 8));
	free(xmemdup(stack->user.addresses ?: (void *)"", stack->user.count * 8,
		     stack->user.count * 8));
	free(xmemdup(stack->memory ?: (void *)"", stack->memory_size, stack->memory_size));
}

static void ignore_loss(void *context, enum db_loss reason, uint64_t count)
{
	(void)context, (void)reason, (void)count;
}

static void try_perf_record(const struct perf_event_header *in_ring, uint8_t choice)
{
	size_t size = OP_MAX(in_ring->size, sizeof(*in_ring));
	OP_AUTO_FREE struct perf_event_header *record = xmemdup(in_ring, size, size);
	const struct perf_stack_layout layout = { choice & 1 ? 20 : 0,
						  choice & 2   ? &arch_x86_64
						  : choice & 4 ? &arch_arm64
							       : NULL,
						  choice & 8 };
	struct perf_sample parsed;
	struct change change;

	if (perf_parse_sample(record, &layout, &parsed))
		read_all(NULL, &parsed.sample);
	if (perf_parse_change(record, &change))
		free(xstrdup(change.name));
	perf_parse_lost(record);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return 0;

	OP_AUTO_FREE uint8_t *memory = xcalloc(RING_BYTES, 1);
	OP_AUTO_FREE void *spare = xmalloc(PERF_RECORD_MAX_BYTES);
	OP_AUTO_FREE char *line = fuzz_copy(data, size);
	uint32_t tail = data[1] * 16U, length = (uint32_t)OP_MIN(size - 2, RING_BYTES) / 8 * 8;
	struct perf_ring perf = { .control = &(struct perf_event_mmap_page){ 0 },
				  .data = memory,
				  .size = RING_BYTES,
				  .tail = tail,
				  .mark = tail + length };
	struct driver_ring driver = { &(struct oprofile_ring_control){ .tail = tail }, memory,
				      RING_BYTES, tail + length };

	for (uint32_t i = 0; i < length; i++)
		memory[(tail + i) % RING_BYTES] = data[2 + i];
	for (const struct perf_event_header *record; (record = perf_ring_next(&perf, spare));)
		try_perf_record(record, data[0]);
	driver_ring_drain(&driver, 2, &(struct sink){ .sample = read_all, .lost = ignore_loss });
	proc_parse_map(line, &(struct change){ 0 });
	return 0;
}
