/* opreport --by time as text. */
#ifndef PP_TEXT_TIMELINE_TEXT_H
#define PP_TEXT_TIMELINE_TEXT_H

#include "libpp/model/timeline.h"
#include "libpp/text/report.h"

/* With `lists_all`, each function that reaches the threshold in its slice gets a line. */
void pp_write_timeline(const struct pp_output *out, const struct pp_timeline *timeline,
		       const struct pp_report_style *style, bool lists_all);

#endif
