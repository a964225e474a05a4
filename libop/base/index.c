#include "libop/base/index.h"

#include "libop/base/memory.h"

static void place(struct op_index *index, struct op_index_slot slot)
{
	uint32_t at = slot.hash;

	while (index->slots[at & (index->slot_count - 1)].id_plus_one)
		at++;
	index->slots[at & (index->slot_count - 1)] = slot;
}

static void grow(struct op_index *index)
{
	struct op_index old = *index;

	index->slot_count = old.slot_count ? old.slot_count * 2 : 16;
	index->slots = XCNEWVEC(struct op_index_slot, index->slot_count);
	for (uint32_t i = 0; i < old.slot_count; i++) {
		if (old.slots[i].id_plus_one)
			place(index, old.slots[i]);
	}
	free(old.slots);
}

void op_index_add(struct op_index *index, uint32_t hash, uint32_t id)
{
	if (index->used >= index->slot_count / 4 * 3)
		grow(index);
	place(index, (struct op_index_slot){ hash, id + 1 });
	index->used++;
}

void op_index_clear(struct op_index *index)
{
	if (index->used)
		memset(index->slots, 0, index->slot_count * sizeof(index->slots[0]));
	index->used = 0;
}

void op_index_free(struct op_index *index)
{
	free(index->slots);
	*index = (struct op_index){ 0 };
}
