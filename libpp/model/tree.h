/* Stacks merged into a tree of functions. */
#ifndef PP_MODEL_TREE_H
#define PP_MODEL_TREE_H

#include "libpp/model/stacks.h"

struct pp_tree_options {
	bool bottom_up; /* from the innermost frame, or the innermost in focus, to its callers */
	bool with_applications; /* as the first level */
	uint64_t max_depth;	/* levels of frames; 0: all */
	double threshold;	/* a node with a smaller share is counted as its parent's own */
};

struct pp_node {
	uint32_t function;
	uint32_t parent; /* OP_NO_ID at the first level */
	uint32_t level;
	bool is_inlined;
	bool is_first; /* among its siblings */
	bool is_last;
	uint64_t total;
	uint64_t self;	 /* of the stacks that end here */
	uint64_t pruned; /* of the children that are not shown */
	uint64_t start;	 /* the samples before it, with siblings side by side */
};

struct pp_tree {
	const struct pp_stacks *stacks;
	VEC(struct pp_node) nodes; /* each before its children, and those by falling total */
	uint64_t total;
	uint32_t levels;
};

void pp_tree_build(struct pp_tree *tree, const struct pp_stacks *stacks,
		   const struct pp_tree_options *options);
void pp_tree_free(struct pp_tree *tree);

static inline const struct pp_function *pp_node_function(const struct pp_tree *tree,
							 const struct pp_node *node)
{
	return &tree->stacks->functions.items[node->function];
}

#endif
