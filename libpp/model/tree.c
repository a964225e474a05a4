#include "libpp/model/tree.h"

/* A node while the tree grows. The first is a root above all. */
struct sprout {
	uint32_t function;
	uint32_t parent;
	uint32_t first_child; /* a sorted position, plus one; 0: none */
	bool is_inlined;
	uint64_t total;
	uint64_t self;
};

struct builder {
	const struct pp_stacks *stacks;
	const struct pp_tree_options *options;
	VEC(struct sprout) sprouts;
	struct op_index index;
	VEC(uint32_t) sorted; /* by parent, then by falling total */
};

static uint32_t descend(struct builder *builder, uint32_t parent, uint32_t function,
			bool is_inlined, uint64_t count)
{
	uint32_t hash = op_hash_mix(parent, function), id;

	index_each(id, &builder->index, hash) {
		struct sprout *known = &builder->sprouts.items[id];

		if (known->parent == parent && known->function == function) {
			known->total += count;
			known->is_inlined &= is_inlined;
			return id;
		}
	}
	op_index_add(&builder->index, hash, (uint32_t)builder->sprouts.count);
	vec_push(&builder->sprouts, (struct sprout){ function, parent, 0, is_inlined, count });
	return (uint32_t)builder->sprouts.count - 1;
}

static void add_stack(void *context, const struct pp_stack *stack)
{
	struct builder *builder = context;
	const struct pp_tree_options *options = builder->options;
	const struct pp_stacks *stacks = builder->stacks;
	uint32_t at = options->with_applications
			      ? descend(builder, 0, stack->application, false, stack->count)
			      : 0;
	size_t depth = stack->depth, level;

	while (options->bottom_up && stacks->has_focus &&
	       !pp_function_of(stacks, stack->frames[depth - 1])->is_focus)
		depth--;
	for (level = 0; level < depth && (!options->max_depth || level < options->max_depth);
	     level++) {
		const struct pp_frame *frame =
			&stacks->frames.items[stack->frames[options->bottom_up ? depth - 1 - level
									       : level]];

		at = descend(builder, at, frame->function, frame->is_inlined, stack->count);
	}
	builder->sprouts.items[at].self += level == depth ? stack->count : 0;
	builder->sprouts.items[0].total += stack->count;
}

static int compare_sprouts(const void *left, const void *right, void *context)
{
	const struct builder *builder = context;
	const struct sprout *a = &builder->sprouts.items[*(const uint32_t *)left];
	const struct sprout *b = &builder->sprouts.items[*(const uint32_t *)right];
	const struct pp_function *functions = builder->stacks->functions.items;

	return OP_COMPARE(a->parent, b->parent) ?: OP_COMPARE(b->total, a->total) ?: strcmp(functions[a->function].name, functions[b->function].name);
}

/* Leaves out those below the threshold. */
static void sort_sprouts(struct builder *builder)
{
	for (uint32_t id = 1; id < builder->sprouts.count; id++) {
		if (pp_percent(builder->sprouts.items[id].total, builder->stacks->total) >=
		    builder->options->threshold)
			vec_push(&builder->sorted, id);
	}
	vec_sort_with(&builder->sorted, compare_sprouts, builder);
	for (uint32_t at = (uint32_t)builder->sorted.count; at; at--)
		builder->sprouts.items[builder->sprouts.items[builder->sorted.items[at - 1]].parent]
			.first_child = at;
}

static bool has_next_sibling(const struct builder *builder, uint32_t at)
{
	const uint32_t *sorted = builder->sorted.items;

	return at < builder->sorted.count && builder->sprouts.items[sorted[at]].parent ==
						     builder->sprouts.items[sorted[at - 1]].parent;
}

/* Where the walk goes on; there is no recursion, since stacks can be thousands deep. */
struct pending {
	uint32_t at; /* a sorted position, plus one */
	uint32_t parent;
	uint64_t start;
	bool is_first;
};

static void lay_out(struct builder *builder, struct pp_tree *tree)
{
	VEC(struct pending) pending = { 0 };

	if (builder->sprouts.items[0].first_child)
		vec_push(&pending, (struct pending){ 1, OP_NO_ID, 0, true });
	while (pending.count) {
		struct pending next = pending.items[--pending.count];
		const struct sprout *sprout =
			&builder->sprouts.items[builder->sorted.items[next.at - 1]];
		struct pp_node *node = vec_push(
			&tree->nodes,
			(struct pp_node){ sprout->function, next.parent, 0, sprout->is_inlined,
					  next.is_first, !has_next_sibling(builder, next.at),
					  sprout->total, sprout->self, sprout->total - sprout->self,
					  next.start });

		if (next.parent != OP_NO_ID) {
			node->level = tree->nodes.items[next.parent].level + 1;
			tree->nodes.items[next.parent].pruned -= node->total;
		}
		tree->levels = OP_MAX(tree->levels, node->level + 1);
		if (!node->is_last)
			vec_push(&pending, (struct pending){ next.at + 1, next.parent,
							     next.start + node->total });
		if (sprout->first_child)
			vec_push(&pending, (struct pending){ sprout->first_child,
							     (uint32_t)tree->nodes.count - 1,
							     next.start, true });
	}
	vec_free(&pending);
}

void pp_tree_build(struct pp_tree *tree, const struct pp_stacks *stacks,
		   const struct pp_tree_options *options)
{
	struct builder builder = { stacks, options };

	vec_push(&builder.sprouts, (struct sprout){ .parent = OP_NO_ID });
	pp_stacks_each(stacks, add_stack, &builder);
	op_index_free(&builder.index);
	*tree = (struct pp_tree){ .stacks = stacks, .total = builder.sprouts.items[0].total };
	sort_sprouts(&builder);
	lay_out(&builder, tree);
	vec_free(&builder.sprouts);
	vec_free(&builder.sorted);
}

void pp_tree_free(struct pp_tree *tree)
{
	vec_free(&tree->nodes);
}
