#include "libdb/timeline/query.h"

#include <errno.h>
#include <inttypes.h>

#include "libdb/stacks.h"
#include "libdb/timeline/slices.h"

/* Counts repeat from slice to slice; joining them now and then bounds the memory. */
#define JOIN_EVERY 64

/* Each slice has its own part of its run's figures. */
static void add_run(struct db_data *into, const struct db_run *part)
{
	vec_each(run, &into->runs) {
		if (run->id == part->id) {
			db_run_add(run, part);
			return;
		}
	}
	db_data_add_run(into, part);
}

static void add_slice(const struct db_timeline_reader *reader, struct db_data *slice,
		      struct op_span time, struct db_data *into)
{
	vec_each(run, &slice->runs) {
		add_run(into, run);
		db_run_free(run);
	}
	slice->runs.count = 0;
	vec_each(context, &slice->contexts)
		context->time = reader->query.most_times ? time : (struct op_span){ 0 };
	if (!reader->wants_stacks)
		slice->stacks.count = slice->nodes.count = 0;
	db_data_merge(into, slice);
	db_data_free(slice);
}

static void load_slice(const struct db_timeline_reader *reader, const struct db_slice *slice,
		       struct db_data *data)
{
	OP_AUTO_FREE char *path = db_slice_path(slice);
	struct op_error err;

	/* One that has gone was dropped for its age since it was listed. */
	if (!db_manifest_load_file(reader->session_fd, path, data, &err) && err.errnum != ENOENT)
		vec_push(reader->damage,
			 op_format("%s; its %" PRIu64 " samples are missing from this report",
				   err.text, slice->samples));
}

static void join_counts(struct db_data *data)
{
	vec_each(image, &data->images)
		db_image_normalize(image);
	db_data_normalize_stacks(data);
}

static void add_slices(const struct db_timeline_reader *reader, const db_slices *slices,
		       struct db_data *open, struct db_data *into)
{
	size_t together =
		reader->query.most_times ? (slices->count - 1) / reader->query.most_times + 1 : 1;
	struct op_span time = { 0 };

	for (size_t i = 0; i < slices->count; i++) {
		struct db_data data = { 0 };
		bool is_open = slices->items[i].serial == reader->manifest->serial;

		for (size_t next = i;
		     i % together == 0 && next < OP_MIN(i + together, slices->count); next++)
			time = op_span_union(next > i ? time : (struct op_span){ 0 },
					     slices->items[next].span);
		if (!is_open)
			load_slice(reader, &slices->items[i], &data);
		add_slice(reader, is_open ? open : &data, time, into);
		if (i % JOIN_EVERY == JOIN_EVERY - 1 && (!reader->query.most_times || together > 1))
			join_counts(into);
	}
}

static bool is_taken(const struct db_data *data, uint32_t context, const struct op_span *range)
{
	struct op_span time = data->contexts.items[context].time;

	return range && time.until_ms && op_span_takes(*range, time);
}

/* An archive has its slices among its other counts, told apart by their contexts. */
static void narrow_others(struct db_data *data, const struct op_span *range)
{
	struct op_span covered = { 0 };
	size_t kept = 0;

	vec_each(stack, &data->stacks) {
		if (is_taken(data, stack->context, range))
			data->stacks.items[kept++] = *stack;
	}
	data->stacks.count = kept;
	vec_each(image, &data->images) {
		kept = 0;
		vec_each(count, &image->counts) {
			if (!is_taken(data, count->context, range))
				continue;
			covered = op_span_union(covered, data->contexts.items[count->context].time);
			image->counts.items[kept++] = *count;
		}
		image->counts.count = kept;
	}
	vec_each(run, &data->runs) {
		run->covered = covered;
		run->duration_ns =
			run == data->runs.items
				? (uint64_t)(covered.until_ms - covered.from_ms) * OP_NS_PER_MS
				: 0;
		if (!covered.until_ms)
			db_run_free(run);
	}
	data->runs.count = covered.until_ms ? data->runs.count : 0;
}

static int64_t latest_start_ms(const struct db_timeline_reader *reader, const struct db_data *open,
			       const struct db_data *others)
{
	uint64_t start_ns = reader->manifest->timeline_start_ns;

	if (db_slice_run(open))
		start_ns = db_slice_run(open)->start_unix_ns;
	else if (!start_ns && others->runs.count)
		start_ns = others->runs.items[others->runs.count - 1].start_unix_ns;
	return (int64_t)(start_ns / OP_NS_PER_MS);
}

void db_timeline_read(const struct db_timeline_reader *reader, struct db_data *open,
		      struct db_data *into)
{
	const struct db_time_query *query = &reader->query;
	const struct db_run *open_run = db_slice_run(open);
	struct op_span span =
		query->range ? op_time_range_from(query->range, latest_start_ms(reader, open, into))
			     : (struct op_span){ 0 };
	const struct op_span *range = query->range ? &span : NULL;
	db_slices slices = { 0 };
	size_t kept = 0;

	if (db_query_narrows(query))
		narrow_others(into, query->only_serial ? NULL : range);
	db_slices_list(reader->session_fd, reader->manifest->serial, range, &slices);
	vec_each(slice, &slices) {
		if (!query->only_serial || slice->serial == query->only_serial)
			slices.items[kept++] = *slice;
	}
	slices.count = kept;
	if (open_run && !query->only_serial && (!range || op_span_takes(span, open_run->covered)))
		vec_push(&slices, (struct db_slice){ open_run->covered,
						     .serial = reader->manifest->serial });
	add_slices(reader, &slices, open, into);
	vec_free(&slices);
}
