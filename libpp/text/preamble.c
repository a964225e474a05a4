#include "libpp/text/preamble.h"

#include <inttypes.h>

#include "libop/base/clock.h"
#include "libop/events/generic.h"
#include "libpp/select/explain.h"

static char *describe_cpu(const struct db_data *data)
{
	const struct db_run *run =
		data->runs.count ? &data->runs.items[data->runs.count - 1] : NULL;

	if (run && run->cpu_khz)
		return op_format("CPU: %s, speed %g MHz (estimated)", run->cpu_model,
				 (double)run->cpu_khz / 1000);
	return op_format("CPU: %s", run ? run->cpu_model : "unknown");
}

/* Scripts know the line without the rate, so a pipe gets that only where it would mislead. */
static char *describe_timer(const struct op_event *event, bool in_full)
{
	char *line = xstrdup("Profiling through timer interrupt");
	OP_AUTO_FREE char *rate = op_format(" at %.0f Hz", 1 / op_seconds(OP_MAX(event->count, 1)));
	OP_AUTO_FREE char *count = op_format(":%" PRIu64, event->replaced_count);

	if (event->count && (in_full || *event->replaced_name))
		line = reconcat(line, line, rate, NULL);
	if (*event->replaced_name)
		line = reconcat(line, line, ", in place of ", event->replaced_name,
				event->replaced_count ? count : "", NULL);
	return line;
}

static char *describe_event(const struct pp_column *column, bool is_terminal,
			    bool is_one_of_several)
{
	const struct op_event *event = column->event;
	char *line;

	if (!strcmp(event->name, OP_TIMER_NAME))
		line = describe_timer(event, is_terminal || is_one_of_several);
	else
		line = op_format("Counted %s events (%s) with a unit mask of 0x%02" PRIx64
				 " (%s) count %" PRIu64,
				 event->name, event->description, column->unit_mask,
				 column->unit_mask == event->unit_mask ? event->mask_text
								       : "multiple flags",
				 event->count);
	if (is_terminal && event->kernel != event->user)
		line = reconcat(line, line, event->user ? ", user mode only" : ", kernel mode only",
				NULL);
	return line;
}

static char *describe_column(const struct pp_column *column, enum pp_axis axis, bool is_terminal)
{
	if (axis == PP_AXIS_CPU)
		return op_format("Samples on CPU %u", column->cpu);
	if (axis == PP_AXIS_TGID)
		return op_format("Processes with a thread group ID of %u", column->tgid);
	if (is_terminal && *column->thread_name)
		return op_format("Processes with a thread ID of %u (%s)", column->tid,
				 column->thread_name);
	return op_format("Processes with a thread ID of %u", column->tid);
}

static char *describe_spread(const struct pp_columns *columns)
{
	static const char *const words[][3] = { [PP_AXIS_TGID] = { "processes", "tgid", "process" },
						[PP_AXIS_TID] = { "threads", "tid", "thread" },
						[PP_AXIS_CPU] = { "CPUs", "cpu", "cpu" } };
	const char *const *word = words[columns->axis];

	return op_format("Totals of %zu %s; see also --by %s, --merge %s, or %s:N for one",
			 columns->list.count, word[0], word[2], word[1], word[1]);
}

/* The interval of a timeline that the data really covers. */
static char *describe_time(const struct db_data *data)
{
	struct db_run sum = pp_runs_sum(data);

	return op_format("Covering %s, with %.1f s recorded", op_span_text(sum.covered).text,
			 op_seconds(sum.duration_ns));
}

void pp_write_preamble(const struct pp_output *out, const struct pp_profile *profile,
		       const char *prefix)
{
	const struct pp_columns *columns = &profile->selection.columns;
	OP_CLEANUP(op_strings_free) op_strings lines = { 0 };

	vec_push(&lines, describe_cpu(&profile->selection.data));
	if (columns->axis != PP_AXIS_EVENT)
		vec_push(&lines, describe_event(columns->list.items, out->is_terminal, false));
	if (profile->is_spread)
		vec_push(&lines, describe_spread(columns));
	vec_each(column, &columns->list) {
		if (columns->axis == PP_AXIS_EVENT)
			vec_push(&lines,
				 describe_event(column, out->is_terminal, columns->list.count > 1));
		else if (!profile->is_spread && !columns->are_rows)
			vec_push(&lines, describe_column(column, columns->axis, out->is_terminal));
	}
	if (pp_runs_sum(&profile->selection.data).covered.until_ms)
		vec_push(&lines, describe_time(&profile->selection.data));
	vec_each(line, &lines) {
		OP_AUTO_FREE char *printable = op_printable(*line);

		fprintf(out->file, "%s%s\n", prefix, printable);
	}
}

char *pp_column_title(const struct pp_columns *columns, size_t position)
{
	const struct pp_column *column = &columns->list.items[position];
	OP_AUTO_FREE char *event = op_printable(column->event->name);

	switch (columns->axis) {
	case PP_AXIS_TGID:
		return op_format("tgid:%u", column->tgid);
	case PP_AXIS_TID:
		return op_format("tid:%u", column->tid);
	case PP_AXIS_CGROUP:
		return op_printable(column->cgroup);
	case PP_AXIS_CPU:
		return op_format("cpu:%u", column->cpu);
	default:
		return op_format("%s:%" PRIu64, event, column->event->count);
	}
}
