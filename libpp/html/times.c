#include "libpp/html/times.h"

#include <inttypes.h>

static int compare_spans(const void *a, const void *b)
{
	return op_span_compare(a, b);
}

static void note_time(void *context, const struct pp_stack *stack)
{
	pp_times *times = context;

	if (!times->count || !bsearch(&stack->context->time, times->items, times->count,
				      sizeof(*times->items), compare_spans)) {
		vec_push(times, stack->context->time);
		vec_sort(times, compare_spans);
	}
}

void pp_times_list(pp_times *times, const struct pp_stacks *stacks)
{
	pp_stacks_each(stacks, note_time, times);
	if (times->count == 1 && !times->items[0].until_ms)
		times->count = 0;
}

uint32_t pp_times_find(const pp_times *times, const struct pp_stack *stack)
{
	const struct op_span *found =
		times->count ? bsearch(&stack->context->time, times->items, times->count,
				       sizeof(*times->items), compare_spans)
			     : NULL;

	return found ? (uint32_t)(found - times->items) : 0;
}

struct share {
	uint32_t slice;
	uint32_t node;
	uint64_t samples;
};

struct gatherer {
	const struct pp_tree *tree;
	const pp_times *times;
	struct op_index children;
	VEC(struct share) shares;
};

static uint32_t child_of(const struct gatherer *gatherer, uint32_t parent, uint32_t function)
{
	uint32_t id;

	index_each(id, &gatherer->children, op_hash_mix(parent, function)) {
		if (gatherer->tree->nodes.items[id].parent == parent &&
		    gatherer->tree->nodes.items[id].function == function)
			break;
	}
	return id;
}

static void add_stack(void *context, const struct pp_stack *stack)
{
	struct gatherer *gatherer = context;
	uint32_t node = child_of(gatherer, OP_NO_ID, stack->application);

	for (size_t i = 0; i < stack->depth; i++)
		node = child_of(gatherer, node,
				gatherer->tree->stacks->frames.items[stack->frames[i]].function);
	vec_push(&gatherer->shares,
		 (struct share){ pp_times_find(gatherer->times, stack), node, stack->count });
}

static int compare_shares(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	return OP_COMPARE(a->slice, b->slice) ?: OP_COMPARE(a->node, b->node);
}

/* Two numbers a node: its position, and its own samples. Returns the next slice's first share. */
static const struct share *put_slice(FILE *file, struct op_span time, const struct share *share,
				     const struct share *end)
{
	const struct share *first = share;

	fprintf(file, "{\"from\":%" PRId64 ",\"until\":%" PRId64 ",\"self\":[", time.from_ms,
		time.until_ms);
	for (const char *separator = ""; share < end && share->slice == first->slice;
	     separator = ",") {
		const struct share *same = share;
		uint64_t samples = 0;

		for (; share < end && !compare_shares(share, same); share++)
			samples += share->samples;
		fprintf(file, "%s%u,%" PRIu64, separator, same->node, samples);
	}
	fputs("]}", file);
	return share;
}

void pp_put_html_slices(FILE *file, const struct pp_tree *tree, const pp_times *times)
{
	struct gatherer gatherer = { tree, times };

	for (uint32_t id = 0; times->count && id < tree->nodes.count; id++)
		op_index_add(
			&gatherer.children,
			op_hash_mix(tree->nodes.items[id].parent, tree->nodes.items[id].function),
			id);
	if (times->count)
		pp_stacks_each(tree->stacks, add_stack, &gatherer);
	vec_sort(&gatherer.shares, compare_shares);

	const struct share *share = gatherer.shares.items;

	fputs("\"slices\":[", file);
	vec_each(time, times) {
		fputs(time == times->items ? "" : ",\n", file);
		share = put_slice(file, *time, share,
				  gatherer.shares.items + gatherer.shares.count);
	}
	fputs("],\n", file);
	op_index_free(&gatherer.children);
	vec_free(&gatherer.shares);
}
