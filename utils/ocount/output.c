#include "utils/ocount/output.h"

#include <inttypes.h>
#include <math.h>

#include "libop/base/clock.h"
#include "libop/events/metrics.h"
#include "utils/command.h"
#include "utils/ocount/counters.h"

#define UNIT_WIDTH 10
#define COUNT_WIDTH 25

static void put_duration(FILE *file, uint64_t ns)
{
	uint64_t seconds = ns / OP_NS_PER_S;

	fputs("Events were actively counted for ", file);
	if (!seconds)
		fprintf(file, "%" PRIu64 " nanoseconds.\n", ns);
	else if (seconds < 60)
		fprintf(file, "%.1f seconds.\n", op_seconds(ns));
	else
		fprintf(file, " %" PRIu64 " minute%s and %" PRIu64 " second%s.\n", seconds / 60,
			op_plural(seconds / 60), seconds % 60, op_plural(seconds % 60));
}

static void put_time(FILE *file, const struct ocount_options *options)
{
	double now = op_seconds(op_clock_ns(CLOCK_REALTIME));
	bool is_whole = options->interval_ms % 1000 == 0;

	fprintf(file, "%s%.*f\n",
		options->is_brief ? "timestamp," : "Current time (seconds since epoch): ",
		!is_whole, is_whole ? floor(now) : now);
}

static void put_headings(FILE *file, const struct ocount_options *options, const count_rows *rows)
{
	static const char *const subjects[] = { NULL, "the whole system", "the specified CPU(s)",
						"the specified process(es)",
						"the specified thread(s)" };
	OP_AUTO_FREE char *path = options->target == COUNT_COMMAND
					  ? command_locate(options->cli.operands.items[0])
					  : NULL;
	OP_AUTO_FREE char *subject = op_printable(subjects[options->target] ?: path ?: options->cli.operands.items[0]);
	bool is_scaled = false;

	vec_each(row, rows)
		is_scaled |= op_times_missed_share(row->times) > 0;
	fprintf(file, "Event counts (%s) for %s:\n\t%-*s", is_scaled ? "scaled" : "actual", subject,
		(int)options->label_width, "Event");
	if (options->separates)
		fprintf(file, "%-*s", UNIT_WIDTH, counts_by_cpu(options) ? "CPU" : "Task ID");
	fprintf(file, "%-*s%% time counted\n", COUNT_WIDTH, "Count");
}

static char *with_commas(double count)
{
	OP_AUTO_FREE char *digits = op_format("%.0f", count);
	char *text = xmalloc(2 * strlen(digits)), *end = text;

	for (const char *digit = digits; *digit; digit++) {
		if (digit > digits && strlen(digit) % 3 == 0)
			*end++ = ',';
		*end++ = *digit;
	}
	*end = '\0';
	return text;
}

/* A task that never ran has no time, and its count of 0 is true. */
static bool was_counted(const struct count_row *row)
{
	return row->times.running_ns || !row->times.enabled_ns;
}

static void put_row(FILE *file, const struct ocount_options *options, const struct count_row *row)
{
	const char *label = options->labels.items[row->event];
	OP_AUTO_FREE char *count = with_commas(row->count);
	OP_AUTO_FREE char *share =
		was_counted(row) ? op_format("%.2f", row->times.running_ns < row->times.enabled_ns
							     ? 100 * (double)row->times.running_ns /
								       (double)row->times.enabled_ns
							     : 100)
				 : xstrdup("Event not counted");

	if (options->is_brief && options->separates)
		fprintf(file, "%d,", row->unit);
	if (options->is_brief) {
		fprintf(file, "%s,%.0f,%s\n", label, row->count, share);
		return;
	}
	fprintf(file, "\t%-*s", (int)options->label_width, label);
	if (options->separates)
		fprintf(file, "%-*d", UNIT_WIDTH, row->unit);
	fprintf(file, "%-*s%s\n", COUNT_WIDTH, count, share);
}

static void put_metrics(FILE *file, const struct ocount_options *options, const count_rows *rows)
{
	OP_CLEANUP(op_metrics_free) struct op_metrics metrics;
	struct op_measure measures[OP_MAX_EVENTS] = { 0 };

	op_metrics_choose(&metrics, &options->machine.table, &options->events);
	vec_each(row, rows)
		measures[row->event].samples += was_counted(row) ? row->count : NAN;
	if (metrics.list.count && !options->is_brief)
		fputs("Metrics:\n", file);
	else if (options->has_preset && !options->is_brief)
		fputs("No metrics: give their events the same modes, and no unit mask.\n", file);
	vec_each(metric, &metrics.list) {
		double value = op_metric_value(metric, measures);

		if (isnan(value))
			continue;
		if (options->is_brief)
			fprintf(file, "metric,%s,%.4f\n", metric->entry->name, value);
		else
			fprintf(file, "\t%-*s%-*.2f%s\n", (int)options->label_width,
				metric->entry->name, COUNT_WIDTH, value, metric->entry->text);
	}

	const char *reading = op_metrics_reading(&metrics, measures);

	if (*reading && !options->is_brief)
		fprintf(file, "Reading: %s\n", reading);
}

void output_block(FILE *file, const struct ocount_options *options, const count_rows *rows,
		  uint64_t duration_ns)
{
	fputc('\n', file);
	if (options->interval_ms)
		put_time(file, options);
	else if (!options->is_brief)
		put_duration(file, duration_ns);
	if (!options->is_brief)
		put_headings(file, options, rows);
	vec_each(row, rows)
		put_row(file, options, row);
	/* Scripts know the rows alone. */
	if (options->has_preset || isatty(fileno(file)))
		put_metrics(file, options, rows);
	fflush(file);
}
