/* Ratios of events, such as instructions per cycle, and what they suggest. */
#ifndef OP_EVENTS_METRICS_H
#define OP_EVENTS_METRICS_H

#include "libop/events/event.h"
#include "libop/events/table.h"

/* Fewer samples than this give a count that can be off by more than 40%. */
#define OP_METRIC_MIN_SAMPLES 25

struct op_metric {
	const struct op_entry *entry;
	size_t of; /* positions among the events */
	size_t per;
};

/* The table's metrics that some events allow. */
struct op_metrics {
	const struct op_event_table *table;
	VEC(struct op_metric) list;
};

/* How often an event occurred. */
struct op_measure {
	double samples;
	double weight; /* events a sample; 0 if the count is exact, and not of samples */
};

void op_metrics_choose(struct op_metrics *metrics, const struct op_event_table *table,
		       const op_events *events);
void op_metrics_free(struct op_metrics *metrics);

/* `measures` has one for each event. NAN if the samples do not suffice. */
double op_metric_value(const struct op_metric *metric, const struct op_measure *measures);

/* The first reading that holds beyond sampling error, or "". */
const char *op_metrics_reading(const struct op_metrics *metrics, const struct op_measure *measures);

#endif
