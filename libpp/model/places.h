/* Names for the places that the selected samples and their callers were at. */
#ifndef PP_MODEL_PLACES_H
#define PP_MODEL_PLACES_H

#include "libpp/model/naming.h"

struct pp_places {
	VEC(struct pp_resolved) images; /* at their positions in the selection's data */
	bool *is_node_used;
};

/* One image, whose offsets have been asked for. Notes in the profile where it was found. */
void pp_places_resolve_image(struct pp_resolved *resolved, struct pp_profile *profile,
			     uint32_t image, struct pp_finder *finder,
			     const struct pp_naming *naming);

/* All images at once, for views that follow calls. */
void pp_places_build(struct pp_places *places, struct pp_profile *profile,
		     const struct pp_naming *naming);
void pp_places_free(struct pp_places *places);

/* A sample with a stack is counted by that, and must not be counted again. */
static inline bool pp_is_among_stacks(const struct db_data *data, const struct db_count *count)
{
	return data->contexts.items[count->context].calls == DB_STACKS;
}

#endif
