#include "libop/base/pool.h"

#include <libiberty/hashtab.h>

const char *op_pool_intern(struct op_pool *pool, const char *text)
{
	uint32_t hash = op_hash_mix(0, htab_hash_string(text)), id;

	index_each(id, &pool->index, hash) {
		if (!strcmp(pool->strings.items[id], text))
			return pool->strings.items[id];
	}
	op_index_add(&pool->index, hash, (uint32_t)pool->strings.count);
	return *vec_push(&pool->strings, xstrdup(text));
}

void op_pool_free(struct op_pool *pool)
{
	op_strings_free(&pool->strings);
	op_index_free(&pool->index);
}
