/* Which inlined calls hold an address: one walk of a unit's tree, into the functions that matter.
 */
#ifndef PP_SYMBOLIZE_INLINES_H
#define PP_SYMBOLIZE_INLINES_H

#include "libpp/symbolize/units.h"

/* The queries are sorted, and are those of this unit. */
void pp_inlines_resolve(struct pp_unit *unit, pp_queries *queries, bool with_lines);

#endif
