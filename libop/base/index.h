/*
 * A hash index over an array that the caller keeps: it finds the positions whose items have a given
 * hash, and the caller compares them. Eight bytes a slot and no pointers, so the array may move.
 */
#ifndef OP_INDEX_H
#define OP_INDEX_H

#include <stddef.h>
#include <stdint.h>

#define OP_NO_ID UINT32_MAX

struct op_index_slot {
	uint32_t hash;
	uint32_t id_plus_one; /* 0: free */
};

struct op_index {
	struct op_index_slot *slots;
	uint32_t slot_count; /* a power of two, or 0 */
	uint32_t used;
};

/* Start with the hash and a zero step. */
struct op_probe {
	uint32_t hash;
	uint32_t step;
};

/* The next position with the probe's hash, or OP_NO_ID. */
static inline uint32_t op_index_next(const struct op_index *index, struct op_probe *probe)
{
	while (index->slot_count) {
		const struct op_index_slot *slot =
			&index->slots[(probe->hash + probe->step++) & (index->slot_count - 1)];

		if (!slot->id_plus_one || slot->hash == probe->hash)
			return slot->id_plus_one - 1;
	}
	return OP_NO_ID;
}

#define index_each(id, index, key_hash)                            \
	for (struct op_probe index_probe = { .hash = (key_hash) }; \
	     ((id) = op_index_next(index, &index_probe)) != OP_NO_ID;)

void op_index_add(struct op_index *index, uint32_t hash, uint32_t id);

/* Empties the index and keeps its memory. */
void op_index_clear(struct op_index *index);
void op_index_free(struct op_index *index);

static inline uint32_t op_hash_mix(uint32_t hash, uint64_t value)
{
	uint64_t mixed = (value ^ ((uint64_t)hash << 29)) * UINT64_C(0x9e3779b97f4a7c15);

	return (uint32_t)(((mixed ^ (mixed >> 32)) * UINT64_C(0xd6e8feb86659fd93)) >> 32);
}

#endif
