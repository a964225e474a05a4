/* The report as one page that needs nothing else: the assets of this folder, and the data as JSON.
 */
#ifndef PP_HTML_PAGE_H
#define PP_HTML_PAGE_H

#include "libpp/model/stacks.h"
#include "libpp/symbolize/source_file.h"

/* `warnings` are what the reader should know of how far to trust it. */
void pp_write_html(FILE *file, const struct pp_stacks *stacks,
		   const struct pp_source_search *search, const op_strings *warnings);

#endif
