#include "daemon/source/perf_ring.h"

#include <sys/mman.h>
#include <time.h>

#include "libop/base/memory.h"
#include "libop/events/access.h"

bool perf_ring_open(struct perf_ring *ring, int cpu, size_t size, size_t wakeup_bytes)
{
	/*
	 * The ring belongs to an idle event on ourselves, and others are redirected to it. Were it
	 * a target's, it would hang up and poll as ready for ever once that thread had gone.
	 */
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		.watermark = 1,
		.wakeup_watermark = (uint32_t)wakeup_bytes,
	};
	size_t page_size = (size_t)getpagesize();
	OP_AUTO_CLOSE int fd = op_perf_open(&attr, 0, cpu);

	if (fd < 0)
		return false;

	uint8_t *memory = mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED)
		return false;
	*ring = (struct perf_ring){ .cpu = cpu,
				    .fd = op_take_fd(&fd),
				    .control = (void *)memory,
				    .data = memory + page_size,
				    .size = size };
	return true;
}

void perf_ring_close(struct perf_ring *ring)
{
	munmap(ring->control, (size_t)getpagesize() + ring->size);
	op_close_at(&ring->fd);
}

void perf_ring_mark(struct perf_ring *ring)
{
	/* Pairs with the kernel's write barrier before it moves the head. */
	ring->mark = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
}

const struct perf_event_header *perf_ring_next(struct perf_ring *ring, void *spare)
{
	/* Pairs with the kernel's read of the tail: our reads end before it overwrites. */
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
	if (ring->tail == ring->mark)
		return NULL;

	/* Records are 8-byte aligned, so a header never wraps. */
	size_t at = (size_t)(ring->tail & (ring->size - 1));
	const struct perf_event_header *header = (const void *)(ring->data + at);
	size_t size = header->size, before_end = ring->size - at;

	if (size < sizeof(*header) || size % 8 || size > ring->mark - ring->tail) {
		/* There is no telling where the next one starts. Type 0 is counted as malformed. */
		ring->tail = ring->mark;
		return memset(spare, 0, sizeof(*header));
	}
	ring->tail += size;
	if (size <= before_end)
		return header;
	memcpy(mempcpy(spare, header, before_end), ring->data, size - before_end);
	return spare;
}
