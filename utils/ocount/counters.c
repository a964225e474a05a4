#include "utils/ocount/counters.h"

#include <errno.h>

#include "daemon/source/proc_scan.h"
#include "libop/base/process.h"
#include "libop/events/access.h"
#include "libop/events/hybrid.h"

static void list_units(const struct ocount_options *options, pid_t command, pid_list *units)
{
	if (options->target == COUNT_COMMAND)
		vec_push(units, command);
	vec_each(id, &options->ids) {
		if (options->target == COUNT_PROCESSES)
			proc_list_threads(*id, units);
		else
			vec_push(units, *id);
	}
}

struct opener {
	open_counters *counters;
	const struct ocount_options *options;
	op_core_pmus pmus;
};

static bool open_one(struct opener *opener, struct perf_event_attr attr, uint32_t event, int unit)
{
	const struct ocount_options *options = opener->options;

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.disabled = attr.enable_on_exec = options->target == COUNT_COMMAND;
	attr.inherit = options->target == COUNT_COMMAND || options->target == COUNT_PROCESSES;

	int fd = counts_by_cpu(options) ? op_perf_open(&attr, -1, unit)
					: op_perf_open(&attr, unit, -1);

	if (fd >= 0)
		vec_push(opener->counters, (struct open_counter){ event, unit, fd });
	/* A thread may have ended since it was listed. */
	return fd >= 0 || (errno == ESRCH && options->target == COUNT_PROCESSES);
}

static bool open_on_core(struct opener *opener, uint32_t position, int unit, int cpu)
{
	const struct op_event *event = &opener->options->events.items[position];
	struct perf_event_attr attr = op_perf_attr_of(event), twin = attr;

	twin.type = event->twin_type;
	twin.config = event->twin_config;
	if (op_core_pmus_adapt(&opener->pmus, cpu, &attr))
		return open_one(opener, attr, position, unit);
	return !event->twin_type || open_one(opener, twin, position, unit);
}

/* A task may run on either kind of a hybrid CPU's cores, and needs a counter for each. */
static bool open_for_unit(struct opener *opener, uint32_t position, int unit)
{
	if (counts_by_cpu(opener->options) || !opener->pmus.count ||
	    opener->options->events.items[position].type == PERF_TYPE_SOFTWARE)
		return open_on_core(opener, position, unit, unit);
	vec_each(pmu, &opener->pmus) {
		if (pmu->cpus.count && !open_on_core(opener, position, unit, pmu->cpus.items[0]))
			return false;
	}
	return true;
}

bool counters_open(open_counters *counters, const struct ocount_options *options, pid_t command,
		   struct op_error *err)
{
	struct opener opener = { counters, options };
	pid_list units = { 0 };
	bool ok = true;

	op_raise_descriptor_limit();
	op_core_pmus_load(&opener.pmus, "");
	list_units(options, command, &units);
	vec_each(unit, &units) {
		for (uint32_t i = 0; ok && i < options->events.count; i++) {
			ok = open_for_unit(&opener, i, *unit);
			if (!ok)
				op_perf_explain(errno, options->events.items[i].name,
						counts_by_cpu(options) ? -1 : *unit, err);
		}
	}
	op_core_pmus_free(&opener.pmus);
	vec_free(&units);
	return ok;
}

void counters_close(open_counters *counters)
{
	vec_each(counter, counters)
		close(counter->fd);
	vec_free(counters);
}

static struct reading read_increase(struct open_counter *counter)
{
	struct reading before = counter->last, *now = &counter->last;

	if (read(counter->fd, now, sizeof(*now)) != sizeof(*now))
		*now = before;
	return (struct reading){ now->count - before.count,
				 { now->times.enabled_ns - before.times.enabled_ns,
				   now->times.running_ns - before.times.running_ns } };
}

static int compare_rows(const void *left, const void *right)
{
	const struct count_row *a = left, *b = right;

	return OP_COMPARE(a->event, b->event) ?: OP_COMPARE(a->unit, b->unit);
}

/* The counters of one event and unit are enabled together, and run by turns. */
static void read_units(open_counters *counters, count_rows *rows)
{
	vec_each(counter, counters) {
		struct reading increase = read_increase(counter);
		struct count_row *row = rows->count ? &rows->items[rows->count - 1] : NULL;

		if (!row || row->event != counter->event || row->unit != counter->unit)
			row = vec_push(rows, (struct count_row){ counter->event,
								 counter->unit,
								 0,
								 { increase.times.enabled_ns } });
		row->count += (double)increase.count;
		row->times.running_ns += increase.times.running_ns;
	}
	vec_each(row, rows)
		row->count /= row->times.running_ns ? 1 - op_times_missed_share(row->times) : 1;
	vec_sort(rows, compare_rows);
}

void counters_read(open_counters *counters, bool separates, count_rows *rows)
{
	size_t kept = 0;

	read_units(counters, rows);
	vec_each(row, rows) {
		struct count_row *sum = kept ? &rows->items[kept - 1] : NULL;

		if (separates || !sum || sum->event != row->event) {
			rows->items[kept++] = *row;
			continue;
		}
		sum->count += row->count;
		sum->times.enabled_ns += row->times.enabled_ns;
		sum->times.running_ns += row->times.running_ns;
	}
	rows->count = kept;
}
