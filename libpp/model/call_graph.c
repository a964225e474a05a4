#include "libpp/model/call_graph.h"

#include "libpp/model/places.h"

struct arc {
	uint32_t caller;
	uint32_t callee;
	size_t last_stack; /* that counted it, plus one */
	uint64_t *counts;
};

struct builder {
	struct pp_symbols *symbols; /* `ends` has the rows while they are gathered */
	struct pp_profile *profile;
	const struct pp_symbol_options *options;
	struct pp_places places;
	VEC(uint32_t) row_symbols;
	struct op_index row_index;
	VEC(struct arc) arcs;
	struct op_index arc_index;
};

static void builder_free(struct builder *builder)
{
	pp_places_free(&builder->places);
	vec_free(&builder->row_symbols);
	op_index_free(&builder->row_index);
	vec_free(&builder->arcs);
	op_index_free(&builder->arc_index);
}

static uint32_t row_at(struct builder *builder, uint32_t context, uint32_t image, uint64_t offset)
{
	static const struct pp_symbol truncated = { .name = PP_TRUNCATED_NAME };
	const struct pp_selection *selection = &builder->profile->selection;
	const struct pp_resolved *resolved =
		image == DB_TRUNCATED ? NULL : &builder->places.images.items[image];
	uint32_t symbol = resolved ? pp_resolved_place(resolved, offset)->symbol : OP_NO_ID, id;

	image = resolved ? image : selection->data.contexts.items[context].application;

	uint32_t application = pp_application_of(selection, image, context);
	uint32_t hash = op_hash_mix(application, (uint64_t)image << 32 | symbol);

	index_each(id, &builder->row_index, hash) {
		const struct pp_symbol_row *row = &builder->symbols->ends.items[id];

		if (row->application == application && row->image == image &&
		    builder->row_symbols.items[id] == symbol)
			return id;
	}
	id = (uint32_t)builder->row_symbols.count;
	op_index_add(&builder->row_index, hash, id);
	vec_push(&builder->row_symbols, symbol);
	vec_push(&builder->symbols->ends,
		 pp_symbol_row_new(builder->profile, builder->options, application, image,
				   resolved ? &resolved->symbols.items[symbol] : &truncated));
	return id;
}

static struct arc *arc_between(struct builder *builder, uint32_t caller, uint32_t callee)
{
	uint32_t hash = op_hash_mix(caller, callee), id;

	index_each(id, &builder->arc_index, hash) {
		if (builder->arcs.items[id].caller == caller &&
		    builder->arcs.items[id].callee == callee)
			return &builder->arcs.items[id];
	}
	op_index_add(&builder->arc_index, hash, (uint32_t)builder->arcs.count);
	return vec_push(&builder->arcs,
			(struct arc){ caller, callee, 0, pp_counts_new(builder->profile) });
}

static void add_stack(struct builder *builder, size_t position)
{
	const struct pp_selection *selection = &builder->profile->selection;
	const struct db_stack *stack = &selection->data.stacks.items[position];
	const struct db_context *context = &selection->data.contexts.items[stack->context];
	uint32_t column = selection->columns.of_context[stack->context], callee = OP_NO_ID;

	for (uint32_t id = stack->node; id != OP_NO_ID;
	     id = selection->data.nodes.items[id].parent) {
		const struct db_node *node = &selection->data.nodes.items[id];
		bool is_left_out =
			selection->exclude_dependent && node->image != context->application;
		uint32_t row = is_left_out
				       ? OP_NO_ID
				       : row_at(builder, stack->context, node->image, node->offset);
		struct arc *arc = row != OP_NO_ID && callee != OP_NO_ID
					  ? arc_between(builder, row, callee)
					  : NULL;

		if (id == stack->node && row != OP_NO_ID && context->calls == DB_STACKS)
			builder->symbols->ends.items[row].counts[column] += stack->count;
		if (arc && arc->last_stack != position + 1) {
			arc->last_stack = position + 1;
			arc->counts[column] += stack->count;
		}
		callee = row;
	}
}

static void add_flat_counts(struct builder *builder)
{
	const struct pp_selection *selection = &builder->profile->selection;

	for (uint32_t image = 0; image < selection->data.images.count; image++) {
		vec_each(count, &selection->data.images.items[image].counts) {
			if (pp_is_among_stacks(&selection->data, count))
				continue;

			uint32_t row = row_at(builder, count->context, image, count->offset);

			builder->symbols->ends.items[row]
				.counts[selection->columns.of_context[count->context]] +=
				count->count;
		}
	}
}

static int compare_arcs(const void *left, const void *right)
{
	const struct pp_arc *a = left, *b = right;

	return OP_COMPARE(b->counts[0], a->counts[0]) ?: OP_COMPARE(b->is_self, a->is_self) ?: strcmp(a->end->name, b->end->name);
}

static void link_rows(struct builder *builder)
{
	struct pp_symbols *symbols = builder->symbols;
	struct pp_symbol_row *ends = symbols->ends.items;

	vec_each(arc, &builder->arcs) {
		vec_push(&ends[arc->caller].callees,
			 (struct pp_arc){ &ends[arc->callee], arc->counts });
		vec_push(&ends[arc->callee].callers,
			 (struct pp_arc){ &ends[arc->caller], arc->counts });
	}
	vec_each(row, &symbols->ends) {
		vec_push(&row->callees, (struct pp_arc){ row, row->counts, true });
		vec_sort(&row->callees, compare_arcs);
		vec_sort(&row->callers, compare_arcs);
		if (pp_symbol_is_wanted(builder->options, row)) {
			vec_push(&symbols->rows, *row);
			pp_counts_add(builder->profile, symbols->totals, row->counts);
		}
	}
}

bool pp_call_graph_build(struct pp_symbols *symbols, struct pp_profile *profile,
			 const struct pp_symbol_options *options, struct op_error *err)
{
	OP_CLEANUP(builder_free) struct builder builder = { symbols, profile, options };

	*symbols = (struct pp_symbols){ .totals = pp_counts_new(profile) };
	pp_places_build(&builder.places, profile, &options->naming);
	add_flat_counts(&builder);
	for (size_t i = 0; i < profile->selection.data.stacks.count; i++)
		add_stack(&builder, i);
	link_rows(&builder);
	return pp_symbols_check(symbols, err);
}

size_t pp_arcs_shown(const struct pp_profile *profile, const pp_arcs *arcs, double threshold,
		     bool are_callers, uint64_t *sums)
{
	size_t shown = arcs->count;

	vec_each(arc, arcs)
		pp_counts_add(profile, sums, arc->counts);
	while (shown && !pp_counts_reach(profile, arcs->items[shown - 1].counts, sums, threshold))
		shown--;
	/* A function is never shown as if nothing called it. */
	return shown || !are_callers ? shown : arcs->count;
}
