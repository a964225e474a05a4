/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One CPU's records. There is one writer at a time, which may be an NMI, and no lock. The reader
 * can write to all that is mapped, so nothing there is trusted.
 */
#ifndef OPROFILE_RING_H
#define OPROFILE_RING_H

#include <linux/mm_types.h>

#include "oprofile_abi.h"

struct op_ring {
	struct oprofile_ring_control *control; /* a page; the data follows */
	u32 size;
	u32 head; /* the true one */
	u32 reserved_at;
};

int op_ring_init(struct op_ring *ring, u32 size);
void op_ring_free(struct op_ring *ring);

/* A tail that cannot be makes the ring look full. */
u32 op_ring_used(const struct op_ring *ring);

/* Room for a record of up to `size` bytes, in one piece; or NULL. */
void *op_ring_reserve(struct op_ring *ring, u32 size);
void op_ring_commit(struct op_ring *ring, u32 size);

/* Moves whole records out while they fit. Returns the bytes moved, or an error if none were. */
ssize_t op_ring_read(struct op_ring *ring, char __user *to, size_t room);

#endif
