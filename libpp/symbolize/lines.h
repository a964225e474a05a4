/* Source lines and inlined calls from DWARF: one sweep, and only over the units that were sampled.
 */
#ifndef PP_SYMBOLIZE_LINES_H
#define PP_SYMBOLIZE_LINES_H

#include "libpp/symbolize/units.h"

/* Sorts the queries. Returns how many units' inlines are missing, since their .dwo files are. */
size_t pp_lines_resolve(Dwarf *dwarf, pp_queries *queries, struct op_pool *pool);

#endif
