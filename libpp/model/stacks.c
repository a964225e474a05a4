#include "libpp/model/stacks.h"

#include <inttypes.h>
#include <regex.h>

#include "libpp/model/lasting.h"

struct alias {
	const char *mangled;
	uint32_t image;
	uint32_t function;
	uint64_t origin;
};

struct builder {
	struct pp_stacks *stacks;
	const struct pp_naming *naming;
	struct op_index function_index;
	struct op_index frame_index;
	VEC(struct alias) aliases; /* so that a name is demangled once */
	struct op_index alias_index;
};

/* Names are pooled, so they compare as pointers. */
static uint32_t add_function(struct builder *builder, struct pp_function function)
{
	struct pp_stacks *stacks = builder->stacks;
	uint32_t hash = op_hash_mix(function.image, (uintptr_t)function.name), id;

	index_each(id, &builder->function_index, hash) {
		const struct pp_function *known = &stacks->functions.items[id];

		if (known->name == function.name && known->image == function.image &&
		    known->origin == function.origin &&
		    known->is_application == function.is_application)
			return id;
	}
	op_index_add(&builder->function_index, hash, (uint32_t)stacks->functions.count);
	vec_push(&stacks->functions, function);
	return (uint32_t)stacks->functions.count - 1;
}

static const char *name_for(struct builder *builder, uint32_t image, const char *mangled)
{
	struct pp_profile *profile = builder->stacks->profile;
	const char *file = profile->images.items[image].short_name;

	if (mangled) {
		const char *name = pp_shown_name(profile, builder->naming, mangled);

		return builder->naming->across_builds ? pp_lasting_name(profile, name) : name;
	}

	OP_AUTO_FREE char *unnamed = op_format(*file == '[' ? "%s" : "[%s]", file);

	return op_pool_intern(&profile->pool, unnamed);
}

static uint32_t function_named(struct builder *builder, uint32_t image, const char *mangled,
			       uint64_t origin, struct pp_line line)
{
	uint32_t hash = op_hash_mix(image, (uintptr_t)mangled + origin), id;

	index_each(id, &builder->alias_index, hash) {
		if (builder->aliases.items[id].mangled == mangled &&
		    builder->aliases.items[id].image == image &&
		    builder->aliases.items[id].origin == origin)
			return builder->aliases.items[id].function;
	}
	id = add_function(builder,
			  (struct pp_function){ name_for(builder, image, mangled), mangled, image,
						mangled ? line : (struct pp_line){ 0 },
						builder->naming->across_builds ? 0 : origin });
	op_index_add(&builder->alias_index, hash, (uint32_t)builder->aliases.count);
	return vec_push(&builder->aliases, (struct alias){ mangled, image, id, origin })->function;
}

static uint32_t add_frame(struct builder *builder, struct pp_frame frame)
{
	struct pp_stacks *stacks = builder->stacks;
	uint32_t hash = op_hash_mix(frame.function, frame.line.number), id;

	index_each(id, &builder->frame_index, hash) {
		const struct pp_frame *known = &stacks->frames.items[id];

		if (known->function == frame.function && known->is_inlined == frame.is_inlined &&
		    known->line.file == frame.line.file && known->line.number == frame.line.number)
			return id;
	}
	op_index_add(&builder->frame_index, hash, (uint32_t)stacks->frames.count);
	vec_push(&stacks->frames, frame);
	return (uint32_t)stacks->frames.count - 1;
}

/* Each function is at the line of the next one's call, and the innermost at the place's own. */
static struct pp_span expand(struct builder *builder, uint32_t image, const struct pp_place *place)
{
	struct pp_stacks *stacks = builder->stacks;
	const struct pp_resolved *resolved = &stacks->places.images.items[image];
	const struct pp_symbol *symbol = &resolved->symbols.items[place->symbol];
	const pp_inlines *inlines = pp_resolved_inlines(resolved, place);
	struct pp_span span = { (uint32_t)stacks->expansions.count, (uint32_t)inlines->count + 1 };
	/* An offset says nothing of another build. */
	const char *name =
		symbol->is_nameless && builder->naming->across_builds ? NULL : symbol->name;

	for (size_t level = 0; level < span.count; level++) {
		struct pp_line line =
			level < inlines->count ? inlines->items[level].call : place->line;
		uint32_t function =
			level ? function_named(builder, image, inlines->items[level - 1].name,
					       inlines->items[level - 1].origin, line)
			      : function_named(builder, image, name,
					       symbol->is_local ? symbol->vma : 0,
					       symbol->line.file ? symbol->line : line);

		stacks->functions.items[function].is_nameless =
			!level && (!symbol->name || symbol->is_nameless);
		vec_push(&stacks->expansions,
			 add_frame(builder, (struct pp_frame){ function, level > 0, line }));
	}
	return span;
}

static struct pp_span span_at(const struct pp_stacks *stacks, uint32_t image, uint64_t offset)
{
	const struct pp_resolved *resolved = &stacks->places.images.items[image];

	return stacks
		->of_place[image][pp_resolved_place(resolved, offset) - resolved->places.items];
}

static void expand_images(struct builder *builder)
{
	struct pp_stacks *stacks = builder->stacks;
	size_t image_count = stacks->places.images.count;

	stacks->of_place = XCNEWVEC(struct pp_span *, image_count);
	stacks->of_application = XCNEWVEC(uint32_t, image_count);
	for (uint32_t image = 0; image < image_count; image++) {
		const struct pp_resolved *resolved = &stacks->places.images.items[image];
		const char *name = op_pool_intern(&stacks->profile->pool,
						  stacks->profile->images.items[image].short_name);

		stacks->of_application[image] =
			add_function(builder, (struct pp_function){ name, .image = image,
								    .is_application = true });
		stacks->of_place[image] = XNEWVEC(struct pp_span, resolved->places.count);
		for (size_t i = 0; i < resolved->places.count; i++)
			stacks->of_place[image][i] =
				expand(builder, image, &resolved->places.items[i]);
	}
}

static void expand_nodes(struct builder *builder)
{
	struct pp_stacks *stacks = builder->stacks;
	const struct db_data *data = &stacks->profile->selection.data;
	struct pp_span truncated = { (uint32_t)stacks->expansions.count, 1 };
	uint32_t root =
		add_function(builder, (struct pp_function){ PP_TRUNCATED_NAME, .image = OP_NO_ID });

	vec_push(&stacks->expansions, add_frame(builder, (struct pp_frame){ root }));
	stacks->of_node = XCNEWVEC(struct pp_span, data->nodes.count);
	for (size_t id = 0; id < data->nodes.count; id++) {
		const struct db_node *node = &data->nodes.items[id];

		if (stacks->places.is_node_used[id])
			stacks->of_node[id] = node->image == DB_TRUNCATED
						      ? truncated
						      : span_at(stacks, node->image, node->offset);
	}
}

static void add_up(void *total, const struct pp_stack *stack)
{
	*(uint64_t *)total += stack->count;
}

void pp_stacks_build(struct pp_stacks *stacks, struct pp_profile *profile,
		     const struct pp_naming *naming)
{
	struct builder builder = { stacks, naming };
	const struct pp_columns *columns = &profile->selection.columns;

	*stacks = (struct pp_stacks){ profile, columns->list.items[0].event };
	if (columns->list.count > 1)
		op_notify(naming->notifier,
			  "showing %s:%" PRIu64
			  ", the first of %zu events; choose with event:NAME and count:N",
			  stacks->event->name, stacks->event->count, columns->list.count);
	pp_places_build(&stacks->places, profile, naming);
	expand_images(&builder);
	expand_nodes(&builder);
	pp_stacks_each(stacks, add_up, &stacks->total);
	op_index_free(&builder.function_index);
	op_index_free(&builder.frame_index);
	op_index_free(&builder.alias_index);
	vec_free(&builder.aliases);
}

void pp_stacks_free(struct pp_stacks *stacks)
{
	for (size_t image = 0; image < stacks->places.images.count; image++)
		free(stacks->of_place[image]);
	free(stacks->of_place);
	free(stacks->of_node);
	free(stacks->of_application);
	vec_free(&stacks->expansions);
	vec_free(&stacks->frames);
	vec_free(&stacks->functions);
	pp_places_free(&stacks->places);
}

bool pp_stacks_focus(struct pp_stacks *stacks, const char *pattern, struct op_error *err)
{
	regex_t regex;
	int error = regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB);
	uint64_t matching = 0;
	char cause[200];

	if (error) {
		regerror(error, &regex, cause, sizeof(cause));
		return op_fail(err, "--focus \"%s\": %s; give an extended regular expression",
			       pattern, cause);
	}
	vec_each(function, &stacks->functions)
		function->is_focus = !regexec(&regex, function->name, 0, NULL, 0);
	regfree(&regex);
	stacks->has_focus = true;
	pp_stacks_each(stacks, add_up, &matching);
	return matching || op_fail(err,
				   "--focus \"%s\" matches no function in any stack; opreport -l "
				   "lists the names",
				   pattern);
}

struct visitor {
	const struct pp_stacks *stacks;
	void (*visit)(void *context, const struct pp_stack *stack);
	void *context;
	VEC(uint32_t) frames;
};

static void offer(const struct visitor *visitor, const uint32_t *frames, size_t depth,
		  uint32_t context, uint64_t count)
{
	const struct pp_stacks *stacks = visitor->stacks;
	const struct pp_selection *selection = &stacks->profile->selection;
	const struct db_context *of = &selection->data.contexts.items[context];
	bool is_wanted = !stacks->has_focus;

	for (size_t i = 0; i < depth && !is_wanted; i++)
		is_wanted = pp_function_of(stacks, frames[i])->is_focus;
	if (is_wanted && of->calls != DB_ARCS && !selection->columns.of_context[context])
		visitor->visit(visitor->context,
			       &(struct pp_stack){ frames, depth,
						   stacks->of_application[of->application], count,
						   of });
}

static void offer_stack(struct visitor *visitor, const struct db_stack *stack)
{
	const struct pp_stacks *stacks = visitor->stacks;
	const struct db_node *nodes = stacks->profile->selection.data.nodes.items;
	size_t depth = 0;

	for (uint32_t id = stack->node; id != OP_NO_ID; id = nodes[id].parent)
		depth += stacks->of_node[id].count;
	vec_reserve(&visitor->frames, depth);

	uint32_t *next = visitor->frames.items + depth;

	for (uint32_t id = stack->node; id != OP_NO_ID; id = nodes[id].parent) {
		for (uint32_t i = stacks->of_node[id].count; i--;)
			*--next = stacks->expansions.items[stacks->of_node[id].first + i];
	}
	offer(visitor, next, depth, stack->context, stack->count);
}

void pp_stacks_each(const struct pp_stacks *stacks,
		    void (*visit)(void *context, const struct pp_stack *stack), void *context)
{
	const struct db_data *data = &stacks->profile->selection.data;
	struct visitor visitor = { stacks, visit, context };

	vec_each(stack, &data->stacks)
		offer_stack(&visitor, stack);
	vec_free(&visitor.frames);
	for (uint32_t image = 0; image < data->images.count; image++) {
		vec_each(count, &data->images.items[image].counts) {
			struct pp_span span = span_at(stacks, image, count->offset);

			if (!pp_is_among_stacks(data, count))
				offer(&visitor, stacks->expansions.items + span.first, span.count,
				      count->context, count->count);
		}
	}
}
