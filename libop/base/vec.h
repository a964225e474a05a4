/* Growing arrays. A zeroed one is empty; adding to one moves its items. */
#ifndef OP_VEC_H
#define OP_VEC_H

#include <stddef.h>

#include "libop/base/memory.h"

#define VEC(type)                \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

static inline void *op_vec_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	if (items && wanted <= *capacity)
		return items;
	*capacity = OP_MAX(wanted, OP_MAX(*capacity + *capacity / 2, 4));
	return xrealloc(items, *capacity * item_size);
}

/* Makes room for `extra` more items. */
#define vec_reserve(vec, extra)                                                             \
	((vec)->items = op_vec_grow((vec)->items, &(vec)->capacity, (vec)->count + (extra), \
				    sizeof((vec)->items[0])))

#define vec_push(vec, ...)                                               \
	({                                                               \
		__typeof__((vec)->items[0]) pushed_item = (__VA_ARGS__); \
		vec_reserve(vec, 1);                                     \
		(vec)->items[(vec)->count] = pushed_item;                \
		&(vec)->items[(vec)->count++];                           \
	})

/* Lengthens the array to at least `wanted` items, with zeroes. */
#define vec_extend(vec, wanted)                                        \
	do {                                                           \
		if ((vec)->count < (wanted)) {                         \
			size_t added_items = (wanted) - (vec)->count;  \
			vec_reserve(vec, added_items);                 \
			memset((vec)->items + (vec)->count, 0,         \
			       added_items * sizeof((vec)->items[0])); \
			(vec)->count += added_items;                   \
		}                                                      \
	} while (0)

#define vec_each(item, vec)                                    \
	for (__typeof__((vec)->items[0]) *item = (vec)->items; \
	     item && item < (vec)->items + (vec)->count; item++)

#define vec_sort(vec, compare)                                                               \
	do {                                                                                 \
		if ((vec)->count > 1)                                                        \
			qsort((vec)->items, (vec)->count, sizeof((vec)->items[0]), compare); \
	} while (0)

#define vec_sort_with(vec, compare, context)                                                  \
	do {                                                                                  \
		if ((vec)->count > 1)                                                         \
			qsort_r((vec)->items, (vec)->count, sizeof((vec)->items[0]), compare, \
				(void *)(context));                                           \
	} while (0)

/* In an array sorted by `field`: how many items have a field of at most `key`. */
#define vec_upper_bound(vec, field, key)                                    \
	({                                                                  \
		size_t bound_low = 0, bound_high = (vec)->count;            \
		while (bound_low < bound_high) {                            \
			size_t bound_middle = (bound_low + bound_high) / 2; \
			if ((vec)->items[bound_middle].field <= (key))      \
				bound_low = bound_middle + 1;               \
			else                                                \
				bound_high = bound_middle;                  \
		}                                                           \
		bound_low;                                                  \
	})

#define vec_free(vec) (free((vec)->items), (void)memset(vec, 0, sizeof(*(vec))))

#endif
