/* Strings held once each, so that equal ones have one address. A zeroed pool is empty. */
#ifndef OP_POOL_H
#define OP_POOL_H

#include "libop/base/index.h"
#include "libop/base/text.h"

struct op_pool {
	op_strings strings;
	struct op_index index;
};

/* The pool's copy, which lives as long as the pool. */
const char *op_pool_intern(struct op_pool *pool, const char *text);
void op_pool_free(struct op_pool *pool);

#endif
