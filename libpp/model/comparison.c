#include "libpp/model/comparison.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <math.h>

#include "libop/events/resolve.h"
#include "libpp/select/explain.h"

bool pp_can_compare(const struct pp_columns *old_columns, const struct pp_columns *columns,
		    struct op_error *err)
{
	const struct op_event *a = old_columns->list.items[0].event,
			      *b = columns->list.items[0].event;

	if (old_columns->list.count > 1 || columns->list.count > 1)
		return op_fail(
			err,
			"--compare takes one event at a time; choose with event:NAME and count:N");
	if ((op_event_is_clock(a) && op_event_is_clock(b)) ||
	    (!strcmp(a->name, b->name) && a->unit_mask == b->unit_mask && !a->count == !b->count))
		return true;
	return op_fail(err,
		       "cannot compare %s:%" PRIu64 " with %s:%" PRIu64
		       "; record both with the same event",
		       a->name, a->count, b->name, b->count);
}

void pp_match_lengths(struct pp_profile *old_profile, const struct pp_profile *profile,
		      const struct op_notifier *notifier)
{
	struct db_run before = pp_runs_sum(&old_profile->selection.data),
		      after = pp_runs_sum(&profile->selection.data);

	if (!old_profile->selection.is_interval || !profile->selection.is_interval ||
	    !before.duration_ns)
		return;
	vec_each(event, &old_profile->selection.data.events)
		event->stretch = (double)after.duration_ns / (double)before.duration_ns - 1;
	op_notify(notifier,
		  "old is %s (%.1f s), and new is %s (%.1f s); old costs are scaled to the new "
		  "length",
		  op_span_text(before.covered).text, op_seconds(before.duration_ns),
		  op_span_text(after.covered).text, op_seconds(after.duration_ns));
}

static int compare_changes(const void *left, const void *right)
{
	const struct pp_compared *a = left, *b = right;

	return OP_COMPARE(pp_change_is_real(&b->change), pp_change_is_real(&a->change)) ?: OP_COMPARE(fabs(b->change.after - b->change.before), fabs(a->change.after - a->change.before)) ?: strcmp(a->row->name, b->row->name);
}

static void weigh(struct pp_compared *compared, const struct op_event *old_event,
		  const struct op_event *event, double width)
{
	compared->change = pp_change_between(
		(struct pp_sampled){ compared->old_samples, op_event_weight(old_event) },
		(struct pp_sampled){ compared->new_samples, op_event_weight(event) }, width);
}

void pp_compare(struct pp_comparison *comparison, const struct pp_profile *profile,
		const struct pp_symbols *symbols, const struct op_event *old_event)
{
	double width = pp_interval_width(symbols->rows.count + 1);

	*comparison =
		(struct pp_comparison){ profile,
					profile->selection.columns.list.items[0].event,
					{ NULL, symbols->old_totals[0], symbols->totals[0] } };
	weigh(&comparison->total, old_event, comparison->event, width);
	vec_each(row, &symbols->rows)
		weigh(vec_push(&comparison->rows,
			       (struct pp_compared){ row, row->old_counts ? row->old_counts[0] : 0,
						     row->is_gone ? 0 : row->counts[0] }),
		      old_event, comparison->event, width);
	vec_sort(&comparison->rows, compare_changes);
}

void pp_comparison_free(struct pp_comparison *comparison)
{
	vec_free(&comparison->rows);
}

static uint32_t hash_of(uint32_t parent, const char *name)
{
	return op_hash_mix(parent, htab_hash_string(name));
}

static uint32_t find_twin(const struct pp_tree *old_tree, const struct op_index *index,
			  uint32_t parent, const char *name)
{
	uint32_t id;

	index_each(id, index, hash_of(parent, name)) {
		const struct pp_node *node = &old_tree->nodes.items[id];

		if (node->parent == parent && !strcmp(pp_node_function(old_tree, node)->name, name))
			return id;
	}
	return OP_NO_ID;
}

double *pp_compare_trees(const struct pp_tree *old_tree, const struct pp_tree *tree)
{
	OP_CLEANUP(op_index_free) struct op_index index = { 0 };
	OP_AUTO_FREE uint32_t *twins = XNEWVEC(uint32_t, tree->nodes.count);
	double *changes = XNEWVEC(double, tree->nodes.count);

	for (uint32_t id = 0; id < old_tree->nodes.count; id++)
		op_index_add(&index,
			     hash_of(old_tree->nodes.items[id].parent,
				     pp_node_function(old_tree, &old_tree->nodes.items[id])->name),
			     id);
	for (size_t id = 0; id < tree->nodes.count; id++) {
		const struct pp_node *node = &tree->nodes.items[id];
		uint32_t parent = node->level ? twins[node->parent] : OP_NO_ID;

		twins[id] = node->level && parent == OP_NO_ID
				    ? OP_NO_ID
				    : find_twin(old_tree, &index, parent,
						pp_node_function(tree, node)->name);
		/* The two builds of a program may have been given two names. */
		if (!id && twins[id] == OP_NO_ID && old_tree->nodes.count)
			twins[id] = 0;

		double before = twins[id] == OP_NO_ID
					? 0
					: (double)old_tree->nodes.items[twins[id]].total *
						  op_event_weight(old_tree->stacks->event);
		double after = (double)node->total * op_event_weight(tree->stacks->event);

		changes[id] = (after - before) / OP_MAX(after, before);
	}
	return changes;
}
