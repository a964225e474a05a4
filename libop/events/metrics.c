#include "libop/events/metrics.h"

#include <math.h>

#include "libop/events/generic.h"

/* With a unit mask, an event of the same name may count something else. */
static bool is_named(const struct op_event_table *table, const struct op_event *event,
		     const char *name)
{
	const struct op_entry *generic = op_generic_find_any(table, event->name);
	const struct op_entry *alias = op_event_table_find(table, OP_ENTRY_ALIAS, event->name);

	return event->count &&
	       (!event->unit_mask ||
		(alias && event->unit_mask == op_entry_number(alias, "mask", 0))) &&
	       (op_same_name(name, event->name) || (generic && op_same_name(name, generic->name)));
}

/* Its position, or the count of events. */
static size_t find_event(const struct op_event_table *table, const op_events *events,
			 const char *choices)
{
	OP_AUTO_FREE char *copy = xstrdup(choices);

	for (char *rest = copy, *name; (name = strsep(&rest, "|"));) {
		for (size_t i = 0; i < events->count; i++) {
			if (is_named(table, &events->items[i], name))
				return i;
		}
	}
	return events->count;
}

void op_metrics_choose(struct op_metrics *metrics, const struct op_event_table *table,
		       const op_events *events)
{
	*metrics = (struct op_metrics){ table };
	op_entries_each(entry, table, OP_ENTRY_METRIC) {
		size_t of = find_event(table, events, op_entry_value(entry, "of"));
		size_t per = find_event(table, events, op_entry_value(entry, "per"));

		if (of < events->count && per < events->count &&
		    events->items[of].kernel == events->items[per].kernel &&
		    events->items[of].user == events->items[per].user)
			vec_push(&metrics->list, (struct op_metric){ entry, of, per });
	}
}

void op_metrics_free(struct op_metrics *metrics)
{
	vec_free(&metrics->list);
}

/* The events, moved by `side` (-1, 0 or 1) to an end of their 95% interval. */
static double bound(struct op_measure measure, int side)
{
	if (measure.weight <= 0)
		return measure.samples;

	double root = sqrt(measure.samples + (side > 0)) + side;

	return (side ? root > 0 ? root * root : 0 : measure.samples) * measure.weight;
}

static double ratio(const struct op_metric *metric, const struct op_measure *measures, int side)
{
	return (double)op_entry_number(metric->entry, "times", 1) *
	       bound(measures[metric->of], side) / bound(measures[metric->per], -side);
}

static bool suffices(struct op_measure measure)
{
	return measure.weight <= 0 || measure.samples >= OP_METRIC_MIN_SAMPLES;
}

/* Few misses among many instructions are an answer too, if it is surely close to 0. */
double op_metric_value(const struct op_metric *metric, const struct op_measure *measures)
{
	if (!suffices(measures[metric->per]) || measures[metric->per].samples <= 0)
		return NAN;
	return suffices(measures[metric->of]) || (op_entry_number(metric->entry, "times", 1) > 1 &&
						  ratio(metric, measures, 1) < 1)
		       ? ratio(metric, measures, 0)
		       : NAN;
}

/* "IPC<1" */
static bool holds(const struct op_metrics *metrics, char *condition,
		  const struct op_measure *measures)
{
	char *sign = condition + strcspn(condition, "<>");
	bool is_above = *sign == '>';
	double limit = strtod(sign + (*sign != 0), NULL);

	*sign = '\0';
	vec_each(metric, &metrics->list) {
		if (!op_same_name(metric->entry->name, condition))
			continue;
		if (is_above)
			return suffices(measures[metric->of]) &&
			       bound(measures[metric->per], 1) > 0 &&
			       ratio(metric, measures, -1) > limit;
		return suffices(measures[metric->per]) && ratio(metric, measures, 1) < limit;
	}
	return false;
}

const char *op_metrics_reading(const struct op_metrics *metrics, const struct op_measure *measures)
{
	op_entries_each(entry, metrics->table, OP_ENTRY_READING) {
		OP_AUTO_FREE char *conditions = xstrdup(op_entry_value(entry, "when"));
		bool all = true;

		for (char *rest = conditions; all && rest;)
			all = holds(metrics, strsep(&rest, ","), measures);
		if (all)
			return entry->text;
	}
	return "";
}
