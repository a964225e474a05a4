#include "daemon/count/tally.h"

#include "libdb/stacks.h"

uint32_t tally_image(struct tally *tally, struct code *code)
{
	if (code->flush_number != tally->flushes_taken + 1) {
		code->flush_number = tally->flushes_taken + 1;
		code->flush_image = db_data_add_image(&tally->flush, &code->key, code->mtime);
	}
	return code->flush_image;
}

void tally_count(struct tally *tally, const struct db_context *context, struct code *code,
		 uint64_t offset)
{
	struct tally_entry key = { offset, 1, tally_image(tally, code),
				   db_data_add_context(&tally->flush, context) };
	uint32_t hash = op_hash_mix(op_hash_mix(key.image, key.context), offset), id;
	struct db_symbol symbol;

	index_each(id, &tally->index, hash) {
		struct tally_entry *entry = &tally->entries.items[id];

		if (entry->offset == offset && entry->image == key.image &&
		    entry->context == key.context) {
			entry->count++;
			return;
		}
	}
	op_index_add(&tally->index, hash, (uint32_t)tally->entries.count);
	vec_push(&tally->entries, key);
	if (name_table_find(&code->names, offset, &symbol))
		db_data_add_symbol(&tally->flush, key.image, symbol);
}

/* A stack mostly starts as the last one did, which saves looking those nodes up. */
static uint32_t add_frame(struct tally *tally, size_t level, uint32_t parent,
			  const struct located_frame *frame)
{
	size_t known = tally->flush.nodes.count;
	uint32_t image = tally_image(tally, frame->code);
	uint32_t *last = &tally->last_path.items[level];
	const struct db_node *same = *last < known ? &tally->flush.nodes.items[*last] : NULL;
	struct db_symbol symbol;

	if (same && same->parent == parent && same->offset == frame->offset && same->image == image)
		return *last;

	uint32_t node = *last =
		db_data_add_node(&tally->flush, (struct db_node){ frame->offset, image, parent });

	if (node >= known && name_table_find(&frame->code->names, frame->offset, &symbol))
		db_data_add_symbol(&tally->flush, image, symbol);
	return node;
}

void tally_count_stack(struct tally *tally, const struct db_context *context,
		       const struct located_stack *stack, bool is_complete)
{
	uint32_t node = is_complete
				? OP_NO_ID
				: db_data_add_node(&tally->flush,
						   (struct db_node){ 0, DB_TRUNCATED, OP_NO_ID });

	vec_extend(&tally->last_path, stack->count);
	for (size_t level = 0; level < stack->count; level++)
		node = add_frame(tally, level, node, &stack->frames[stack->count - 1 - level]);
	vec_push(&tally->flush.stacks,
		 (struct db_stack){ 1, node, db_data_add_context(&tally->flush, context) });
}

void tally_take(struct tally *tally, const op_events *events, struct db_data *flush)
{
	*flush = tally->flush;
	tally->flush = (struct db_data){ 0 };
	vec_each(event, events)
		vec_push(&flush->events, *event);
	vec_each(entry, &tally->entries)
		db_data_add_count(flush, entry->image,
				  (struct db_count){ entry->offset, entry->count, entry->context });
	tally->entries.count = 0;
	op_index_clear(&tally->index);
	tally->flushes_taken++;
}

void tally_free(struct tally *tally)
{
	db_data_free(&tally->flush);
	vec_free(&tally->entries);
	vec_free(&tally->last_path);
	op_index_free(&tally->index);
}
