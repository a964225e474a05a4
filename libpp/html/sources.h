/* The page's samples by line, and the source text around those lines. */
#ifndef PP_HTML_SOURCES_H
#define PP_HTML_SOURCES_H

#include "libpp/html/times.h"
#include "libpp/model/stacks.h"
#include "libpp/symbolize/source_file.h"

/* The members "lines" and "sources", each with a comma after it. */
void pp_put_html_sources(FILE *file, const struct pp_stacks *stacks, const pp_times *times,
			 const struct pp_source_search *search);

#endif
