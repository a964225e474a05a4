#include "libpp/model/places.h"

void pp_places_resolve_image(struct pp_resolved *resolved, struct pp_profile *profile,
			     uint32_t image, struct pp_finder *finder,
			     const struct pp_naming *naming)
{
	const struct db_image *recorded = &profile->selection.data.images.items[image];
	struct pp_image *shown = &profile->images.items[image];

	pp_resolve(resolved, recorded, finder, naming->lines, naming->inlines, &profile->pool);
	shown->mtime = resolved->mtime;
	shown->is_narrow = resolved->is_narrow;
	shown->is_big_endian = resolved->is_big_endian;
	if (resolved->found_at && strcmp(resolved->found_at, recorded->key.name) != 0)
		shown->found_at = pp_profile_printable(profile, resolved->found_at);
	op_notify(naming->tracer, "%s: %zu addresses in %zu functions, named from %s", shown->name,
		  resolved->places.count, resolved->symbols.count - 1,
		  resolved->found_at ?: "the session");
}

static void ask_for_stacks(struct pp_places *places, const struct db_data *data)
{
	vec_each(stack, &data->stacks) {
		for (uint32_t id = stack->node; id != OP_NO_ID && !places->is_node_used[id];
		     id = data->nodes.items[id].parent) {
			const struct db_node *node = &data->nodes.items[id];

			places->is_node_used[id] = true;
			if (node->image != DB_TRUNCATED)
				pp_resolved_ask(&places->images.items[node->image], node->offset);
		}
	}
}

void pp_places_build(struct pp_places *places, struct pp_profile *profile,
		     const struct pp_naming *naming)
{
	const struct db_data *data = &profile->selection.data;
	OP_CLEANUP(pp_finder_free) struct pp_finder finder = pp_finder_for(profile, naming);

	*places = (struct pp_places){ .is_node_used = XCNEWVEC(bool, data->nodes.count) };
	vec_extend(&places->images, data->images.count);
	ask_for_stacks(places, data);
	for (uint32_t image = 0; image < data->images.count; image++) {
		struct pp_resolved *resolved = &places->images.items[image];

		vec_each(count, &data->images.items[image].counts)
			pp_resolved_ask(resolved, count->offset);
		if (resolved->places.count)
			pp_places_resolve_image(resolved, profile, image, &finder, naming);
	}
}

void pp_places_free(struct pp_places *places)
{
	vec_each(resolved, &places->images)
		pp_resolved_free(resolved);
	vec_free(&places->images);
	free(places->is_node_used);
}
