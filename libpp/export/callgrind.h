/* Callgrind's format, for KCachegrind and callgrind_annotate. */
#ifndef PP_EXPORT_CALLGRIND_H
#define PP_EXPORT_CALLGRIND_H

#include "libpp/model/stacks.h"

void pp_write_callgrind(FILE *file, const struct pp_stacks *stacks);

#endif
