#include "libdb/format/codec.h"
#include "libdb/stacks.h"

static void put_span(op_bytes *out, struct op_span span)
{
	db_put_number(out, (uint64_t)span.from_ms);
	db_put_number(out, (uint64_t)(span.until_ms - span.from_ms));
}

static void put_run(op_bytes *out, const struct db_run *run)
{
	db_put_number(out, run->id);
	db_put_number(out, run->revision);
	db_put_number(out, run->start_unix_ns);
	db_put_number(out, run->duration_ns);
	db_put_number(out, run->finished);
	put_span(out, run->covered);
	db_put_string(out, run->host);
	db_put_string(out, run->kernel);
	db_put_string(out, run->machine);
	db_put_string(out, run->cpu_model);
	db_put_number(out, run->cpu_khz);
	db_put_string(out, run->source);
	db_put_string(out, run->command);
	db_put_number(out, run->samples);
	db_put_number(out, run->stacks);
	db_put_number(out, run->complete_stacks);
	db_put_number(out, DB_LOSS_COUNT);
	for (size_t i = 0; i < DB_LOSS_COUNT; i++)
		db_put_number(out, run->lost[i]);
	db_put_number(out, run->sharings.count);
	vec_each(sharing, &run->sharings) {
		db_put_string(out, sharing->name);
		db_put_number(out, sharing->count);
		db_put_number(out, sharing->unit_mask);
		db_put_number(out, sharing->missed_ppm);
	}
	db_put_number(out, run->notes.count);
	vec_each(note, &run->notes)
		db_put_string(out, *note);
}

static void put_event(op_bytes *out, const struct op_event *event)
{
	db_put_string(out, event->name);
	db_put_string(out, event->description);
	db_put_number(out, event->count);
	db_put_number(out, event->unit_mask);
	db_put_string(out, event->mask_text);
	db_put_number(out, event->kernel);
	db_put_number(out, event->user);
	db_put_string(out, event->replaced_name);
	db_put_number(out, event->replaced_count);
	db_put_number(out, event->type);
	db_put_number(out, event->config);
	db_put_number(out, event->config1);
}

static void put_image(op_bytes *out, const struct db_image *image)
{
	db_put_number(out, image->key.kind);
	db_put_string(out, image->key.name);
	db_put_number(out, image->key.id.size);
	op_bytes_append(out, image->key.id.bytes, image->key.id.size);
	db_put_number(out, image->key.tgid);
	db_put_number(out, image->key.start);
	db_put_number(out, image->key.end);
	db_put_number(out, image->key.classic_time);
	db_put_number(out, image->mtime);
}

static void put_context(op_bytes *out, const struct db_context *context)
{
	db_put_number(out, context->event);
	db_put_number(out, context->application);
	/* DB_ALL wraps round to 0. */
	db_put_number(out, context->tgid + 1U);
	db_put_number(out, context->tid + 1U);
	db_put_number(out, context->cpu + 1U);
	db_put_string(out, context->thread_name);
	db_put_number(out, context->calls);
	db_put_string(out, context->cgroup);
	put_span(out, context->time);
}

static void put_symbols(op_bytes *out, const struct db_image *image)
{
	uint64_t previous = 0;

	db_put_number(out, image->symbols.count);
	vec_each(symbol, &image->symbols) {
		db_put_number(out, symbol->offset - previous);
		db_put_number(out, symbol->size);
		db_put_string(out, symbol->name);
		previous = symbol->offset;
	}
}

/* Column by column: values of one kind side by side compress best. */
static void put_counts(op_bytes *out, const struct db_image *image)
{
	struct db_count previous = { 0 };

	db_put_number(out, image->counts.count);
	vec_each(count, &image->counts) {
		db_put_number(out, count->context - previous.context);
		previous.context = count->context;
	}
	previous = (struct db_count){ 0 };
	vec_each(count, &image->counts) {
		db_put_number(out,
			      count->offset -
				      (count->context == previous.context ? previous.offset : 0));
		previous = *count;
	}
	vec_each(count, &image->counts)
		db_put_number(out, count->count);
}

static void put_nodes(op_bytes *out, const struct db_data *data)
{
	db_put_number(out, data->nodes.count);
	for (size_t i = 0; i < data->nodes.count; i++)
		db_put_number(out, data->nodes.items[i].parent == OP_NO_ID
					   ? 0
					   : i - data->nodes.items[i].parent);
	/* DB_TRUNCATED wraps round to 0. */
	vec_each(node, &data->nodes)
		db_put_number(out, node->image + 1U);
	vec_each(node, &data->nodes)
		db_put_number(out, node->offset);
}

static void put_stacks(op_bytes *out, const struct db_data *data)
{
	db_put_number(out, data->stacks.count);
	vec_each(stack, &data->stacks)
		db_put_number(out,
			      stack->node - (stack == data->stacks.items ? 0 : stack[-1].node));
	vec_each(stack, &data->stacks)
		db_put_number(out, stack->context);
	vec_each(stack, &data->stacks)
		db_put_number(out, stack->count);
}

void db_data_encode(struct db_data *data, op_bytes *out)
{
	db_put_number(out, data->runs.count);
	vec_each(run, &data->runs)
		put_run(out, run);
	db_put_number(out, data->events.count);
	vec_each(event, &data->events)
		put_event(out, event);
	db_put_number(out, data->images.count);
	vec_each(image, &data->images)
		put_image(out, image);
	db_put_number(out, data->contexts.count);
	vec_each(context, &data->contexts)
		put_context(out, context);
	vec_each(image, &data->images) {
		db_image_normalize(image);
		put_symbols(out, image);
		put_counts(out, image);
	}
	put_nodes(out, data);
	db_data_normalize_stacks(data);
	put_stacks(out, data);
}

bool db_data_pack(struct db_data *data, op_bytes *out, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes payload = { 0 };

	db_data_encode(data, &payload);
	return db_block_pack(out, DB_BLOCK_DATA, &payload, err);
}
