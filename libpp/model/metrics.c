#include "libpp/model/metrics.h"

#include "libop/events/generic.h"

static void add_row(struct pp_metrics *metrics, const struct pp_symbol_row *row,
		    const uint64_t *counts, size_t lead)
{
	const struct pp_columns *columns = &metrics->profile->selection.columns;
	OP_AUTO_FREE struct op_measure *measures = XNEWVEC(struct op_measure, columns->list.count);
	double *values = XNEWVEC(double, metrics->chosen.list.count);

	for (size_t i = 0; i < columns->list.count; i++)
		measures[i] = (struct op_measure){ (double)counts[i],
						   op_event_weight(columns->list.items[i].event) };
	for (size_t i = 0; i < metrics->chosen.list.count; i++)
		values[i] = op_metric_value(&metrics->chosen.list.items[i], measures);
	vec_push(&metrics->rows,
		 (struct pp_metric_row){ row, counts[lead], values,
					 op_metrics_reading(&metrics->chosen, measures) });
}

static int compare_rows(const void *left, const void *right)
{
	const struct pp_metric_row *a = left, *b = right;

	return OP_COMPARE(b->samples, a->samples) ?: strcmp(a->row->name, b->row->name);
}

/* Returns the column of the leading event. */
static size_t choose(struct pp_metrics *metrics)
{
	const struct pp_columns *columns = &metrics->profile->selection.columns;
	op_events events = { 0 };
	size_t lead = 0;

	vec_each(column, &columns->list) {
		const struct op_entry *generic =
			op_generic_find_any(&metrics->table, column->event->name);

		if (op_event_is_clock(column->event) ||
		    (generic && op_same_name(generic->name, OP_CYCLES_NAME)))
			lead = events.count;
		vec_push(&events, *column->event);
	}
	op_metrics_choose(&metrics->chosen, &metrics->table, &events);
	vec_free(&events);
	return lead;
}

bool pp_metrics_build(struct pp_metrics *metrics, const struct pp_profile *profile,
		      const struct pp_symbols *symbols, double threshold, struct op_error *err)
{
	metrics->profile = profile;
	if (!op_event_table_load(&metrics->table, err))
		return false;

	size_t lead = choose(metrics);

	if (!metrics->chosen.list.count)
		return op_fail(err,
			       "--metrics needs samples of two events that make a ratio, in the "
			       "same modes; record with --preset=ipc, memory, branch or faults");
	metrics->lead = profile->selection.columns.list.items[lead].event;
	vec_each(row, &symbols->rows) {
		if (pp_counts_reach(profile, row->counts, symbols->totals, threshold))
			add_row(metrics, row, row->counts, lead);
	}
	vec_sort(&metrics->rows, compare_rows);
	add_row(metrics, NULL, symbols->totals, lead);
	return true;
}

void pp_metrics_free(struct pp_metrics *metrics)
{
	vec_each(row, &metrics->rows)
		free(row->values);
	vec_free(&metrics->rows);
	op_metrics_free(&metrics->chosen);
	op_event_table_free(&metrics->table);
}
