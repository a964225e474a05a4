/* opreport --metrics as text. */
#ifndef PP_TEXT_METRICS_TEXT_H
#define PP_TEXT_METRICS_TEXT_H

#include "libpp/model/metrics.h"
#include "libpp/text/report.h"

void pp_write_metrics(const struct pp_output *out, const struct pp_metrics *metrics,
		      const struct pp_report_style *style);

#endif
