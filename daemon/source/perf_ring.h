/* One CPU's perf ring buffer, read in place. */
#ifndef DAEMON_PERF_RING_H
#define DAEMON_PERF_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The size field of a record has 16 bits. */
#define PERF_RECORD_MAX_BYTES 65536

struct perf_ring {
	int cpu;
	int fd;
	struct perf_event_mmap_page *control;
	const uint8_t *data;
	size_t size;   /* a power of two */
	uint64_t tail; /* of the next record to read */
	uint64_t mark; /* reading stops here */
};

/* `size` is a power of two, and at least a page. Failure sets errno. */
bool perf_ring_open(struct perf_ring *ring, int cpu, size_t size, size_t wakeup_bytes);
void perf_ring_close(struct perf_ring *ring);

/* Notes how far the kernel has written. */
void perf_ring_mark(struct perf_ring *ring);

/*
 * The next record before the mark, or NULL. It stays valid until the next call, which gives its
 * space back to the kernel. One that wraps round is copied to `spare`, of PERF_RECORD_MAX_BYTES.
 */
const struct perf_event_header *perf_ring_next(struct perf_ring *ring, void *spare);

#endif
