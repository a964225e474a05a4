#include "libdb/data.h"

#include <libiberty/hashtab.h>

void db_data_free(struct db_data *data)
{
	vec_each(run, &data->runs)
		db_run_free(run);
	vec_each(image, &data->images) {
		vec_free(&image->symbols);
		vec_free(&image->counts);
	}
	vec_free(&data->runs);
	vec_free(&data->events);
	vec_free(&data->images);
	vec_free(&data->contexts);
	vec_free(&data->nodes);
	vec_free(&data->stacks);
	op_index_free(&data->node_index);
	op_pool_free(&data->strings);
	op_index_free(&data->image_index);
	op_index_free(&data->context_index);
}

uint32_t db_data_add_event(struct db_data *data, const struct op_event *event)
{
	for (uint32_t id = 0; id < data->events.count; id++) {
		const struct op_event *known = &data->events.items[id];

		if (known->count == event->count && known->unit_mask == event->unit_mask &&
		    known->kernel == event->kernel && known->user == event->user &&
		    !strcmp(known->name, event->name) &&
		    !strcmp(known->replaced_name, event->replaced_name))
			return id;
	}
	vec_push(&data->events, *event);
	return (uint32_t)data->events.count - 1;
}

static bool same_image(const struct db_image_key *a, const struct db_image_key *b)
{
	return a->kind == b->kind && a->name == b->name && op_image_id_equal(&a->id, &b->id) &&
	       a->tgid == b->tgid && a->start == b->start && a->end == b->end &&
	       a->classic_time == b->classic_time;
}

uint32_t db_data_add_image(struct db_data *data, const struct db_image_key *key, uint64_t mtime)
{
	struct db_image image = { .key = *key, .mtime = mtime };
	uint32_t id;

	image.key.name = op_pool_intern(&data->strings, key->name);

	uint32_t hash = op_hash_mix(iterative_hash(key->id.bytes, key->id.size, key->tgid),
				    (uintptr_t)image.key.name + key->start);

	index_each(id, &data->image_index, hash) {
		struct db_image *known = &data->images.items[id];

		if (same_image(&known->key, &image.key)) {
			known->mtime = OP_MAX(known->mtime, mtime);
			return id;
		}
	}
	id = (uint32_t)data->images.count;
	op_index_add(&data->image_index, hash, id);
	vec_push(&data->images, image);
	return id;
}

static bool same_context(const struct db_context *a, const struct db_context *b)
{
	return a->event == b->event && a->application == b->application && a->tgid == b->tgid &&
	       a->tid == b->tid && a->cpu == b->cpu && a->thread_name == b->thread_name &&
	       a->calls == b->calls && a->cgroup == b->cgroup &&
	       !op_span_compare(&a->time, &b->time);
}

uint32_t db_data_add_context(struct db_data *data, const struct db_context *context)
{
	struct db_context key = *context;
	uint32_t hash, id;

	key.thread_name = op_pool_intern(&data->strings, context->thread_name ?: "");
	key.cgroup = op_pool_intern(&data->strings, context->cgroup ?: "");
	hash = op_hash_mix(key.event + (uint32_t)(uintptr_t)key.cgroup,
			   (uint64_t)key.application << 32 | key.cpu);
	hash = op_hash_mix(hash, ((uint64_t)key.tgid << 32 | key.tid) + (uintptr_t)key.thread_name +
					 (uint64_t)key.time.from_ms);
	index_each(id, &data->context_index, hash) {
		if (same_context(&data->contexts.items[id], &key))
			return id;
	}
	id = (uint32_t)data->contexts.count;
	op_index_add(&data->context_index, hash, id);
	vec_push(&data->contexts, key);
	return id;
}

void db_data_add_run(struct db_data *data, const struct db_run *run)
{
	vec_each(known, &data->runs) {
		if (known->id != run->id)
			continue;
		if (run->revision > known->revision) {
			db_run_free(known);
			db_run_copy(known, run);
		}
		return;
	}
	db_run_copy(vec_push(&data->runs, (struct db_run){ 0 }), run);
}

void db_data_add_symbol(struct db_data *data, uint32_t image, struct db_symbol symbol)
{
	symbol.name = op_pool_intern(&data->strings, symbol.name);
	vec_push(&data->images.items[image].symbols, symbol);
}

static uint32_t import_image(struct db_data *into, const struct db_data *from, uint32_t image)
{
	return db_data_add_image(into, &from->images.items[image].key,
				 from->images.items[image].mtime);
}

uint32_t db_data_import_context(struct db_data *into, const struct db_data *from, uint32_t id)
{
	struct db_context context = from->contexts.items[id];

	context.event = db_data_add_event(into, &from->events.items[context.event]);
	context.application = import_image(into, from, context.application);
	return db_data_add_context(into, &context);
}

uint32_t db_data_import_names(struct db_data *into, const struct db_data *from, uint32_t image)
{
	uint32_t target = import_image(into, from, image);

	vec_each(symbol, &from->images.items[image].symbols)
		db_data_add_symbol(into, target, *symbol);
	return target;
}

void db_data_merge_image(struct db_data *into, const struct db_data *from, uint32_t image)
{
	const struct db_image *source = &from->images.items[image];
	uint32_t target = db_data_import_names(into, from, image);
	uint32_t their_context = OP_NO_ID, our_context = OP_NO_ID;

	vec_each(count, &source->counts) {
		if (count->context != their_context) {
			their_context = count->context;
			our_context = db_data_import_context(into, from, their_context);
		}
		db_data_add_count(into, target,
				  (struct db_count){ count->offset, count->count, our_context });
	}
}

void db_data_merge_header(struct db_data *into, const struct db_data *from)
{
	vec_each(run, &from->runs)
		db_data_add_run(into, run);
	vec_each(event, &from->events)
		db_data_add_event(into, event);
}

static int compare_counts(const void *left, const void *right)
{
	const struct db_count *a = left, *b = right;

	return OP_COMPARE(a->context, b->context) ?: OP_COMPARE(a->offset, b->offset);
}

static int compare_symbols(const void *left, const void *right)
{
	const struct db_symbol *a = left, *b = right;

	return OP_COMPARE(a->offset, b->offset) ?: OP_COMPARE(a->size, b->size) ?:
						   strcmp(a->name, b->name);
}

void db_image_normalize(struct db_image *image)
{
	size_t kept = 0;

	vec_sort(&image->counts, compare_counts);
	vec_each(count, &image->counts) {
		if (kept && !compare_counts(&image->counts.items[kept - 1], count))
			image->counts.items[kept - 1].count += count->count;
		else
			image->counts.items[kept++] = *count;
	}
	image->counts.count = kept;

	kept = 0;
	vec_sort(&image->symbols, compare_symbols);
	vec_each(symbol, &image->symbols) {
		if (!kept || compare_symbols(&image->symbols.items[kept - 1], symbol))
			image->symbols.items[kept++] = *symbol;
	}
	image->symbols.count = kept;
}

uint64_t db_image_samples(const struct db_image *image)
{
	uint64_t total = 0;

	vec_each(count, &image->counts)
		total += count->count;
	return total;
}
