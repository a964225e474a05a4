/* pprof's format: a Profile message of protocol buffers, in gzip. */
#ifndef PP_EXPORT_PPROF_H
#define PP_EXPORT_PPROF_H

#include "libpp/model/stacks.h"

bool pp_write_pprof(FILE *file, const struct pp_stacks *stacks, struct op_error *err);

#endif
