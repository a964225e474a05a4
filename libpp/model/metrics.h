/* Each function's ratios of the events that were sampled together. */
#ifndef PP_MODEL_METRICS_H
#define PP_MODEL_METRICS_H

#include "libop/events/metrics.h"
#include "libpp/model/symbols.h"

struct pp_metric_row {
	const struct pp_symbol_row *row; /* NULL for the total */
	uint64_t samples;		 /* of the leading event */
	double *values;			 /* by metric; NAN where the samples do not suffice */
	const char *reading;
};

struct pp_metrics {
	const struct pp_profile *profile;
	struct op_event_table table;
	struct op_metrics chosen;
	const struct op_event *lead;	/* the one that measures time, if there is one */
	VEC(struct pp_metric_row) rows; /* by falling samples, and then the total */
};

/* Those that reach the threshold in some event. That the events give no ratio is an error. */
bool pp_metrics_build(struct pp_metrics *metrics, const struct pp_profile *profile,
		      const struct pp_symbols *symbols, double threshold, struct op_error *err);
void pp_metrics_free(struct pp_metrics *metrics);

#endif
