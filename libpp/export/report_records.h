/* opreport's views as records: one for each row of the text and each column that has samples in it.
 */
#ifndef PP_EXPORT_REPORT_RECORDS_H
#define PP_EXPORT_REPORT_RECORDS_H

#include "libpp/export/records.h"
#include "libpp/model/comparison.h"
#include "libpp/model/metrics.h"
#include "libpp/model/slices.h"
#include "libpp/model/timeline.h"

struct pp_record_view {
	struct pp_records records;
	const struct pp_profile *profile;
	const op_strings *warnings;
	double threshold;
};

void pp_export_summary(struct pp_record_view *view, const struct pp_summary *summary);
void pp_export_symbols(struct pp_record_view *view, const struct pp_symbols *symbols);
void pp_export_slices(struct pp_record_view *view, const struct pp_slices *slices);
void pp_export_comparison(struct pp_record_view *view, const struct pp_comparison *comparison);

void pp_export_metrics(struct pp_record_view *view, const struct pp_metrics *metrics);

void pp_export_timeline(struct pp_record_view *view, const struct pp_timeline *timeline);

#endif
