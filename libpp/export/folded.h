/* Folded stacks: "application;outermost;...;innermost COUNT", a line for each. */
#ifndef PP_EXPORT_FOLDED_H
#define PP_EXPORT_FOLDED_H

#include "libpp/model/tree.h"

void pp_write_folded(FILE *file, const struct pp_tree *tree);

#endif
