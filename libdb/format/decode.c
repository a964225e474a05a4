#include "libdb/format/codec.h"
#include "libdb/stacks.h"
#include "libop/settings/recording.h"

/* Runs and events are searched one by one; far more than real use has would take too long. */
#define MAX_RUNS 100000
#define MAX_EVENTS 10000

static void take_text(struct db_cursor *in, char *buffer, size_t size)
{
	if ((size_t)snprintf(buffer, size, "%s", db_take_string(in)) >= size)
		db_cursor_fail(in);
}

static void take_sharing(struct db_cursor *in, struct db_sharing *sharing)
{
	take_text(in, sharing->name, sizeof(sharing->name));
	sharing->count = db_take_number(in);
	sharing->unit_mask = db_take_number(in);
	sharing->missed_ppm = db_take_index(in, DB_PPM + 1);
}

static struct op_span take_span(struct db_cursor *in)
{
	uint64_t from = db_take_number(in), length = db_take_number(in);

	if (OP_MAX(from, length) > INT64_MAX / 4)
		from = length = db_cursor_fail(in);
	return (struct op_span){ (int64_t)from, (int64_t)(from + length) };
}

static void take_run(struct db_cursor *in, struct db_data *data)
{
	struct db_run *run = vec_push(&data->runs, (struct db_run){ 0 });

	run->id = db_take_number(in);
	run->revision = db_take_number(in);
	run->start_unix_ns = db_take_number(in);
	run->duration_ns = db_take_number(in);
	run->finished = db_take_index(in, 2);
	run->covered = take_span(in);
	run->host = xstrdup(db_take_string(in));
	run->kernel = xstrdup(db_take_string(in));
	run->machine = xstrdup(db_take_string(in));
	run->cpu_model = xstrdup(db_take_string(in));
	run->cpu_khz = db_take_number(in);
	run->source = xstrdup(db_take_string(in));
	run->command = xstrdup(db_take_string(in));
	run->samples = db_take_number(in);
	run->stacks = db_take_number(in);
	run->complete_stacks = db_take_number(in);
	for (size_t i = 0, count = db_take_index(in, DB_LOSS_COUNT + 1); i < count; i++)
		run->lost[i] = db_take_number(in);
	for (size_t left = db_take_index(in, OP_MAX_EVENTS + 1); left; left--)
		take_sharing(in, vec_push(&run->sharings, (struct db_sharing){ 0 }));
	for (size_t left = db_take_length(in); left && !in->bad; left--)
		vec_push(&run->notes, xstrdup(db_take_string(in)));
}

static void take_event(struct db_cursor *in, struct db_data *data)
{
	struct op_event *event = vec_push(&data->events, (struct op_event){ 0 });

	take_text(in, event->name, sizeof(event->name));
	take_text(in, event->description, sizeof(event->description));
	event->count = db_take_number(in);
	event->unit_mask = db_take_number(in);
	take_text(in, event->mask_text, sizeof(event->mask_text));
	event->kernel = db_take_index(in, 2);
	event->user = db_take_index(in, 2);
	take_text(in, event->replaced_name, sizeof(event->replaced_name));
	event->replaced_count = db_take_number(in);
	event->type = db_take_index(in, UINT32_MAX);
	event->config = db_take_number(in);
	event->config1 = db_take_number(in);
}

static void take_image(struct db_cursor *in, struct db_data *data)
{
	size_t position = data->images.count;
	struct db_image_key key = { 0 };

	key.kind = db_take_index(in, DB_IMAGE_KIND_COUNT);
	key.name = db_take_string(in);

	size_t id_size = db_take_length(in);

	key.id = op_image_id_from(db_take_bytes(in, id_size), id_size);
	key.tgid = db_take_index(in, UINT32_MAX);
	key.start = db_take_number(in);
	key.end = db_take_number(in);
	key.classic_time = db_take_number(in);
	if (db_data_add_image(data, &key, db_take_number(in)) != position)
		db_cursor_fail(in);
}

static void take_context(struct db_cursor *in, struct db_data *data)
{
	size_t position = data->contexts.count;
	struct db_context context;

	context.event = db_take_index(in, data->events.count);
	context.application = db_take_index(in, data->images.count);
	context.tgid = db_take_index(in, UINT32_MAX) - 1U;
	context.tid = db_take_index(in, UINT32_MAX) - 1U;
	context.cpu = db_take_index(in, UINT32_MAX) - 1U;
	context.thread_name = db_take_string(in);
	context.calls = db_take_index(in, DB_CALLS_COUNT);
	context.cgroup = db_take_string(in);
	context.time = take_span(in);
	if (db_data_add_context(data, &context) != position)
		db_cursor_fail(in);
}

static void take_list(struct db_cursor *in, struct db_data *data, size_t limit,
		      void (*take_item)(struct db_cursor *, struct db_data *))
{
	size_t left = db_take_length(in);

	if (left > limit)
		db_cursor_fail(in);
	for (; left && !in->bad; left--)
		take_item(in, data);
}

static void take_symbols(struct db_cursor *in, struct db_data *data, uint32_t image)
{
	struct db_symbol symbol = { 0 };

	for (size_t left = db_take_length(in); left && !in->bad; left--) {
		symbol.offset += db_take_number(in);
		symbol.size = db_take_number(in);
		symbol.name = db_take_string(in);
		db_data_add_symbol(data, image, symbol);
	}
}

static void take_counts(struct db_cursor *in, size_t context_count, struct db_image *image)
{
	size_t length = db_take_length(in);
	struct db_count previous = { 0 };

	vec_extend(&image->counts, length);
	vec_each(count, &image->counts) {
		previous.context += db_take_index(in, context_count - previous.context);
		count->context = previous.context;
	}
	previous = (struct db_count){ 0 };
	vec_each(count, &image->counts) {
		count->offset = db_take_number(in) +
				(count->context == previous.context ? previous.offset : 0);
		previous = *count;
	}
	vec_each(count, &image->counts)
		count->count = db_take_number(in);
}

/* They are not indexed: decoded data is only ever merged into other data. */
static void take_nodes(struct db_cursor *in, struct db_data *data)
{
	size_t length = db_take_length(in);
	OP_AUTO_FREE uint16_t *depths = XCNEWVEC(uint16_t, length);

	vec_extend(&data->nodes, length);
	for (uint32_t i = 0; i < length; i++) {
		uint32_t distance = db_take_index(in, (size_t)i + 1);

		data->nodes.items[i].parent = distance ? i - distance : OP_NO_ID;
		depths[i] = (uint16_t)(distance ? depths[i - distance] + 1 : 0);
		if (depths[i] > OP_MAX_STACK_DEPTH + 1)
			db_cursor_fail(in);
	}
	vec_each(node, &data->nodes)
		node->image = db_take_index(in, data->images.count + 1) - 1U;
	vec_each(node, &data->nodes)
		node->offset = db_take_number(in);
}

static void take_stacks(struct db_cursor *in, struct db_data *data)
{
	size_t length = db_take_length(in);
	uint32_t node = 0;

	vec_extend(&data->stacks, length);
	vec_each(stack, &data->stacks) {
		node += db_take_index(in, data->nodes.count - node);
		stack->node = node;
		if (!in->bad && data->nodes.items[node].image == DB_TRUNCATED)
			db_cursor_fail(in);
	}
	vec_each(stack, &data->stacks)
		stack->context = db_take_index(in, data->contexts.count);
	vec_each(stack, &data->stacks)
		stack->count = db_take_number(in);
}

bool db_data_decode(struct db_cursor *in, struct db_data *data)
{
	take_list(in, data, MAX_RUNS, take_run);
	take_list(in, data, MAX_EVENTS, take_event);
	take_list(in, data, SIZE_MAX, take_image);
	take_list(in, data, SIZE_MAX, take_context);
	for (uint32_t image = 0; image < data->images.count && !in->bad; image++) {
		take_symbols(in, data, image);
		take_counts(in, data->contexts.count, &data->images.items[image]);
	}
	take_nodes(in, data);
	take_stacks(in, data);
	return !in->bad;
}

enum db_block_status db_data_unpack(struct db_cursor *in, struct db_data *into)
{
	OP_CLEANUP(op_bytes_free) op_bytes payload = { 0 };
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	enum db_block_status status = db_block_unpack(in, DB_BLOCK_DATA, &payload);
	struct db_cursor cursor = { .next = payload.items, .left = payload.count };

	if (status != DB_BLOCK_OK)
		return status;
	if (!db_data_decode(&cursor, &data) || cursor.left)
		return DB_BLOCK_DAMAGED;
	db_data_merge(into, &data);
	return DB_BLOCK_OK;
}
