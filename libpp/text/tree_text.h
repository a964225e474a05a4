/* opstack's text: a tree of functions with their shares. */
#ifndef PP_TEXT_TREE_TEXT_H
#define PP_TEXT_TREE_TEXT_H

#include "libpp/model/tree.h"
#include "libpp/text/output.h"

void pp_write_tree(const struct pp_output *out, const struct pp_tree *tree, bool bottom_up);

#endif
