// SPDX-License-Identifier: GPL-2.0
#include "ring.h"

#include <linux/uaccess.h>
#include <linux/vmalloc.h>

int op_ring_init(struct op_ring *ring, u32 size)
{
	ring->control = vmalloc_user(PAGE_SIZE + size);
	ring->size = size;
	return ring->control ? 0 : -ENOMEM;
}

void op_ring_free(struct op_ring *ring)
{
	vfree(ring->control);
}

static struct oprofile_record *record_at(const struct op_ring *ring, u32 position)
{
	return (void *)ring->control + PAGE_SIZE + (position & (ring->size - 1));
}

static u32 bytes_to_end(const struct op_ring *ring, u32 position)
{
	return ring->size - (position & (ring->size - 1));
}

u32 op_ring_used(const struct op_ring *ring)
{
	/* Pairs with the reader's release of the tail: it is done with what we may overwrite. */
	u32 tail = smp_load_acquire(&ring->control->tail);

	return min(READ_ONCE(ring->head) - tail, ring->size);
}

void *op_ring_reserve(struct op_ring *ring, u32 size)
{
	u32 to_end = bytes_to_end(ring, ring->head);
	u32 padding = size > to_end ? to_end : 0;

	if (padding + size > ring->size - op_ring_used(ring))
		return NULL;
	if (padding)
		*record_at(ring, ring->head) =
			(struct oprofile_record){ .type = OPROFILE_RECORD_PADDING,
						  .size = padding };
	ring->reserved_at = ring->head + padding;
	return record_at(ring, ring->reserved_at);
}

void op_ring_commit(struct op_ring *ring, u32 size)
{
	/* Pairs with the acquire in op_ring_read(): the record is whole before it is seen. */
	smp_store_release(&ring->head, ring->reserved_at + size);
	/* The same, for a reader that maps the ring. */
	smp_store_release(&ring->control->head, ring->head);
}

/* The size of the record at `tail`, or 0 if the reader has spoilt the ring. */
static u32 checked_size(const struct op_ring *ring, u32 tail, u32 head)
{
	u32 size;

	if (head - tail > ring->size || tail % 8)
		return 0;
	size = READ_ONCE(record_at(ring, tail)->size);
	return size % 8 || size > head - tail || size > bytes_to_end(ring, tail) ? 0 : size;
}

ssize_t op_ring_read(struct op_ring *ring, char __user *to, size_t room)
{
	/* Pairs with the release in op_ring_commit(). */
	u32 head = smp_load_acquire(&ring->head);
	u32 tail = READ_ONCE(ring->control->tail);
	ssize_t done = 0, error = 0;

	while (tail != head && !error) {
		const struct oprofile_record *record = record_at(ring, tail);
		u32 size = checked_size(ring, tail, head);

		if (!size) {
			tail = head;
			error = -EIO;
		} else if (record->type == OPROFILE_RECORD_PADDING) {
			tail += size;
		} else if (size > room - done) {
			error = -EINVAL;
		} else if (copy_to_user(to + done, record, size)) {
			error = -EFAULT;
		} else {
			tail += size;
			done += size;
		}
	}
	/* Pairs with the acquire in op_ring_used(). */
	smp_store_release(&ring->control->tail, tail);
	return done ?: error;
}
