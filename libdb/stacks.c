#include "libdb/stacks.h"

uint32_t db_data_add_node(struct db_data *data, struct db_node node)
{
	uint32_t hash = op_hash_mix(node.parent, node.offset ^ (uint64_t)node.image << 40), id;

	index_each(id, &data->node_index, hash) {
		const struct db_node *known = &data->nodes.items[id];

		if (known->parent == node.parent && known->offset == node.offset &&
		    known->image == node.image)
			return id;
	}
	id = (uint32_t)data->nodes.count;
	op_index_add(&data->node_index, hash, id);
	vec_push(&data->nodes, node);
	return id;
}

/* `images` remembers the positions in `into`, plus one. */
static uint32_t import_image(struct db_data *into, const struct db_data *from, uint32_t image,
			     uint32_t *images)
{
	if (image == DB_TRUNCATED)
		return image;
	if (!images[image])
		images[image] = db_data_import_names(into, from, image) + 1;
	return images[image] - 1;
}

void db_data_merge_stacks(struct db_data *into, const struct db_data *from)
{
	OP_AUTO_FREE uint32_t *images = XCNEWVEC(uint32_t, from->images.count);
	OP_AUTO_FREE uint32_t *contexts = XCNEWVEC(uint32_t, from->contexts.count);
	OP_AUTO_FREE uint32_t *nodes = XNEWVEC(uint32_t, from->nodes.count);

	for (size_t i = 0; i < from->nodes.count; i++) {
		struct db_node node = from->nodes.items[i];

		node.parent = node.parent == OP_NO_ID ? OP_NO_ID : nodes[node.parent];
		node.image = import_image(into, from, node.image, images);
		nodes[i] = db_data_add_node(into, node);
	}
	vec_each(stack, &from->stacks) {
		if (!contexts[stack->context])
			contexts[stack->context] =
				db_data_import_context(into, from, stack->context) + 1;
		vec_push(&into->stacks, (struct db_stack){ stack->count, nodes[stack->node],
							   contexts[stack->context] - 1 });
	}
}

static int compare_stacks(const void *left, const void *right)
{
	const struct db_stack *a = left, *b = right;

	return OP_COMPARE(a->node, b->node) ?: OP_COMPARE(a->context, b->context);
}

void db_data_normalize_stacks(struct db_data *data)
{
	size_t kept = 0;

	vec_sort(&data->stacks, compare_stacks);
	vec_each(stack, &data->stacks) {
		if (kept && !compare_stacks(&data->stacks.items[kept - 1], stack))
			data->stacks.items[kept - 1].count += stack->count;
		else
			data->stacks.items[kept++] = *stack;
	}
	data->stacks.count = kept;
}

uint64_t db_data_stack_samples(const struct db_data *data)
{
	uint64_t total = 0;

	vec_each(stack, &data->stacks)
		total += stack->count;
	return total;
}

void db_data_merge(struct db_data *into, const struct db_data *from)
{
	db_data_merge_header(into, from);
	for (uint32_t image = 0; image < from->images.count; image++)
		db_data_merge_image(into, from, image);
	db_data_merge_stacks(into, from);
}

void db_data_take(struct db_data *into, struct db_data *from)
{
	if (into->runs.count || into->events.count || into->images.count) {
		db_data_merge(into, from);
		db_data_free(from);
		return;
	}
	db_data_free(into);
	*into = *from;
	*from = (struct db_data){ 0 };
}
