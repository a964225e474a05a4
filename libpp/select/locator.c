#include "libpp/select/locator.h"

#include <libiberty/hashtab.h>

const char *pp_locate(struct pp_locator *locator, const struct db_image_key *key)
{
	if (!locator->finder.search_dirs->count && locator->finder.roots->count == 1)
		return NULL;

	struct pp_located located = { *key };
	uint32_t hash = op_hash_mix(htab_hash_string(key->name), key->classic_time), id;

	located.key.name = op_pool_intern(&locator->names, key->name);
	index_each(id, &locator->index, hash) {
		const struct pp_located *known = &locator->known.items[id];

		if (known->key.name == located.key.name &&
		    known->key.classic_time == key->classic_time &&
		    op_image_id_equal(&known->key.id, &key->id))
			return known->path;
	}
	located.path = pp_finder_locate(&locator->finder, key);
	op_index_add(&locator->index, hash, (uint32_t)locator->known.count);
	return vec_push(&locator->known, located)->path;
}

void pp_locator_free(struct pp_locator *locator)
{
	vec_each(known, &locator->known)
		free(known->path);
	vec_free(&locator->known);
	op_index_free(&locator->index);
	op_pool_free(&locator->names);
	pp_finder_free(&locator->finder);
}
