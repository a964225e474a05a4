/* A flame graph as a picture. */
#ifndef PP_EXPORT_SVG_H
#define PP_EXPORT_SVG_H

#include "libpp/model/tree.h"

/* `changes` is NULL, or each node's cost less the old one, over the greater of the two. */
void pp_write_svg(FILE *file, const struct pp_tree *tree, const double *changes);

#endif
