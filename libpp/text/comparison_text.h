/* opreport --compare as text. */
#ifndef PP_TEXT_COMPARISON_TEXT_H
#define PP_TEXT_COMPARISON_TEXT_H

#include "libpp/model/comparison.h"
#include "libpp/text/report.h"

/* Rows within sampling error are shown if they reach the threshold in either profile. */
void pp_write_comparison(const struct pp_output *out, const struct pp_comparison *comparison,
			 const struct pp_report_style *style);

#endif
