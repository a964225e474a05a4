#include "libpp/select/columns.h"

struct grouping {
	const struct db_data *data;
	unsigned int merge;
};

static struct pp_column column_of(const struct grouping *grouping, uint32_t id)
{
	const struct db_context *context = &grouping->data->contexts.items[id];
	const struct op_event *event = &grouping->data->events.items[context->event];
	unsigned int merge = grouping->merge;

	return (struct pp_column){
		.event = event,
		.unit_mask = merge & PP_MERGE_UNIT_MASK ? 0 : event->unit_mask,
		.tgid = merge & PP_MERGE_TGID ? DB_ALL : context->tgid,
		.tid = merge & (PP_MERGE_TID | PP_MERGE_TGID) ? DB_ALL : context->tid,
		.cpu = merge & PP_MERGE_CPU ? DB_ALL : context->cpu,
		.thread_name = context->thread_name,
		.cgroup = merge & PP_KEEP_CGROUPS ? context->cgroup : "",
	};
}

static int compare_events(const struct pp_column *a, const struct pp_column *b)
{
	return (a->event == b->event ? 0 : strcmp(a->event->name, b->event->name)) ?:
	       OP_COMPARE(a->event->count, b->event->count) ?: OP_COMPARE(a->unit_mask, b->unit_mask);
}

static int compare_columns(const struct pp_column *a, const struct pp_column *b)
{
	return compare_events(a, b) ?: OP_COMPARE(a->tgid, b->tgid) ?:
	       OP_COMPARE(a->tid, b->tid) ?: OP_COMPARE(a->cpu, b->cpu) ?: strcmp(a->cgroup, b->cgroup);
}

static int compare_contexts(const void *left, const void *right, void *grouping)
{
	uint32_t left_id = *(const uint32_t *)left, right_id = *(const uint32_t *)right;
	struct pp_column a = column_of(grouping, left_id), b = column_of(grouping, right_id);

	return compare_columns(&a, &b) ?: OP_COMPARE(left_id, right_id);
}

static void assign(struct pp_columns *columns, const struct grouping *grouping)
{
	const struct db_data *data = grouping->data;
	VEC(uint32_t) used = { 0 };

	vec_each(image, &data->images) {
		vec_each(count, &image->counts)
			columns->of_context[count->context] = 0;
	}
	vec_each(stack, &data->stacks)
		columns->of_context[stack->context] = 0;
	for (uint32_t id = 0; id < data->contexts.count; id++) {
		if (!columns->of_context[id])
			vec_push(&used, id);
	}
	vec_sort_with(&used, compare_contexts, grouping);
	vec_each(id, &used) {
		struct pp_column column = column_of(grouping, *id);
		size_t count = columns->list.count;

		if (!count || compare_columns(&columns->list.items[count - 1], &column))
			vec_push(&columns->list, column);
		columns->of_context[*id] = (uint32_t)columns->list.count - 1;
	}
	vec_each(id, &used)
		columns->list.items[columns->of_context[*id]].unit_mask |=
			data->events.items[data->contexts.items[*id].event].unit_mask;
	vec_free(&used);
}

static uint64_t *count_by_context(const struct db_data *data)
{
	uint64_t *samples = XCNEWVEC(uint64_t, data->contexts.count);

	vec_each(image, &data->images) {
		vec_each(count, &image->counts)
			samples[count->context] += count->count;
	}
	return samples;
}

struct busiest {
	const struct db_context *context;
	uint64_t samples;
};

static void offer(struct busiest *busiest, const struct db_context *context, uint64_t samples)
{
	if (!busiest->context || samples > busiest->samples)
		*busiest = (struct busiest){ context, samples };
}

/* After its main thread; or after its program, if that thread was never sampled in it. */
static const char *process_name(const struct db_data *data, const struct db_context *busiest,
				const struct db_context *main_thread)
{
	if (main_thread)
		return main_thread->thread_name;
	return *busiest->thread_name ? lbasename(data->images.items[busiest->application].key.name)
				     : "";
}

/* Contexts are in no order of time, so a renamed thread goes by the name that it worked under. */
static void name_columns(struct pp_columns *columns, const struct db_data *data)
{
	OP_AUTO_FREE uint64_t *samples = count_by_context(data);
	OP_AUTO_FREE struct busiest *of_all = XCNEWVEC(struct busiest, columns->list.count);
	OP_AUTO_FREE struct busiest *of_main = XCNEWVEC(struct busiest, columns->list.count);

	for (uint32_t id = 0; id < data->contexts.count; id++) {
		if (columns->of_context[id] != OP_NO_ID)
			offer(&of_all[columns->of_context[id]], &data->contexts.items[id],
			      samples[id]);
	}
	for (uint32_t id = 0; id < data->contexts.count; id++) {
		const struct db_context *context = &data->contexts.items[id];
		uint32_t column = columns->of_context[id];

		if (column != OP_NO_ID && context->tid == context->tgid &&
		    context->application == of_all[column].context->application)
			offer(&of_main[column], context, samples[id]);
	}
	for (size_t i = 0; i < columns->list.count; i++) {
		struct pp_column *column = &columns->list.items[i];

		if (of_all[i].context && column->tid != DB_ALL)
			column->thread_name = of_all[i].context->thread_name;
		else if (of_all[i].context && column->tgid != DB_ALL)
			column->thread_name =
				process_name(data, of_all[i].context, of_main[i].context);
	}
}

static bool refuse_axes(const bool *varies, struct op_error *err)
{
	static const char *const names[] = { "event", "tgid", "tid", "cpu" };
	const char *first = NULL, *last = NULL;

	for (size_t axis = 0; axis < ARRAY_SIZE(names); axis++) {
		if (varies[axis]) {
			first = first ?: names[axis];
			last = names[axis];
		}
	}
	return op_fail(err,
		       "the samples differ by both %s and %s, and columns can show only one; "
		       "select with %s: or %s:, or sum with --merge %s (or all)",
		       first, last, first, last, last);
}

bool pp_columns_find_axis(struct pp_columns *columns, struct op_error *err)
{
	const struct pp_column *first = columns->list.items;
	bool varies[PP_AXIS_CPU + 1] = { false }, single_threaded = true;
	int count = 0;

	vec_each(column, &columns->list) {
		varies[PP_AXIS_EVENT] |= compare_events(column, first) != 0;
		varies[PP_AXIS_TGID] |= column->tgid != first->tgid;
		varies[PP_AXIS_TID] |= column->tid != first->tid;
		varies[PP_AXIS_CPU] |= column->cpu != first->cpu;
		single_threaded &= column->tgid == column->tid;
	}
	varies[PP_AXIS_TGID] &= !single_threaded;
	for (enum pp_axis axis = PP_AXIS_EVENT; axis <= PP_AXIS_CPU; axis++) {
		if (varies[axis]) {
			columns->axis = axis;
			count++;
		}
	}
	return count <= 1 || refuse_axes(varies, err);
}

bool pp_columns_make_rows(struct pp_columns *columns, enum pp_axis axis, struct op_error *err)
{
	const char *separation = axis == PP_AXIS_CGROUP ? "cgroup"
				 : axis == PP_AXIS_CPU	? "cpu"
							: "thread";

	columns->axis = axis;
	columns->are_rows = true;
	vec_each(column, &columns->list) {
		if (compare_events(column, columns->list.items))
			return op_fail(err, "--by takes one event at a time; choose with "
					    "event:NAME and count:N");
		if (axis == PP_AXIS_CGROUP ? !*column->cgroup
					   : (axis == PP_AXIS_CPU   ? column->cpu
					      : axis == PP_AXIS_TID ? column->tid
								    : column->tgid) == DB_ALL)
			return op_fail(
				err,
				"the samples are not kept apart by %s; record with operf "
				"--separate-%s or opcontrol --separate=%s, and do not merge that",
				separation, separation, separation);
	}
	return true;
}

void pp_columns_build(struct pp_columns *columns, const struct db_data *data, unsigned int merge)
{
	*columns = (struct pp_columns){ .of_context = XNEWVEC(uint32_t, data->contexts.count) };
	for (size_t i = 0; i < data->contexts.count; i++)
		columns->of_context[i] = OP_NO_ID;
	assign(columns, &(struct grouping){ data, merge });
	name_columns(columns, data);
}

void pp_columns_add_event(struct pp_columns *columns, const struct op_event *event)
{
	struct pp_column empty = { event, event->unit_mask, DB_ALL, DB_ALL, DB_ALL, "", "" };

	vec_each(column, &columns->list) {
		if (!compare_events(column, &empty))
			return;
	}
	vec_push(&columns->list, empty);
}

void pp_columns_free(struct pp_columns *columns)
{
	vec_free(&columns->list);
	free(columns->of_context);
	columns->of_context = NULL;
}
