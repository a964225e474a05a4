/* The stacks of a db_data: a prefix tree of frames that cross images, and counts at its nodes. */
#ifndef DB_STACKS_H
#define DB_STACKS_H

#include "libdb/data.h"

/* The position that the node has, or already had. */
uint32_t db_data_add_node(struct db_data *data, struct db_node node);

/* Adds the stacks of `from`, with the images, names and contexts that they need. */
void db_data_merge_stacks(struct db_data *into, const struct db_data *from);

/* Sorts the counts by node and context, and joins those that repeat. */
void db_data_normalize_stacks(struct db_data *data);

uint64_t db_data_stack_samples(const struct db_data *data);

/* Adds all of `from`: runs, images and stacks. */
void db_data_merge(struct db_data *into, const struct db_data *from);

/* The same, and leaves `from` empty. If `into` was empty, nothing is copied. */
void db_data_take(struct db_data *into, struct db_data *from);

#endif
