/* One CPU's ring of oprofile.ko, mapped and read in place. */
#ifndef DAEMON_SOURCE_DRIVER_RING_H
#define DAEMON_SOURCE_DRIVER_RING_H

#include "daemon/source/record.h"
#include "kernel/oprofile_abi.h"

struct driver_ring {
	struct oprofile_ring_control *control; /* NULL until it is mapped */
	const uint8_t *data;
	uint32_t size;
	uint32_t mark; /* reading stops here */
	uint32_t lost_told;
	uint32_t throttled_told;
};

/* Fails, with errno, for a CPU that has not been online yet. */
bool driver_ring_map(struct driver_ring *ring, int buffer_fd, uint32_t cpu, uint32_t size);
void driver_ring_unmap(struct driver_ring *ring);

/* Notes how far the driver has written. */
void driver_ring_mark(struct driver_ring *ring);

/* Delivers the samples before the mark, and the losses. Counters from `event_count` on are bad. */
void driver_ring_drain(struct driver_ring *ring, size_t event_count, const struct sink *sink);

#endif
