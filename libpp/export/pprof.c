#include "libpp/export/pprof.h"

#include <zlib.h>

#include "libdb/format/wire.h"
#include "libop/events/resolve.h"
#include "libpp/select/explain.h"

/* The fields of Profile. Those of the inner messages are numbered where they are written. */
enum {
	SAMPLE_TYPE = 1,
	SAMPLE,
	MAPPING,
	LOCATION,
	FUNCTION,
	STRING_TABLE,
	TIME_NANOS = 9,
	DURATION_NANOS,
	PERIOD_TYPE,
	PERIOD,
};

struct writer {
	const struct pp_stacks *stacks;
	op_bytes out;
	op_bytes message;
	op_bytes inner;
	uint64_t string_count;
	uint64_t application_key;
	uint64_t *application_names; /* by function */
	uint64_t cgroup_key;
	uint64_t *cgroup_names; /* by context; 0 until it is needed */
};

static void put_number(op_bytes *out, unsigned int field, uint64_t value)
{
	db_put_number(out, field << 3);
	db_put_number(out, value);
}

static void put_bytes(op_bytes *out, unsigned int field, const void *bytes, size_t size)
{
	db_put_number(out, field << 3 | 2);
	db_put_number(out, size);
	op_bytes_append(out, bytes, size);
}

/* Empties `message`. */
static void put_message(op_bytes *out, unsigned int field, op_bytes *message)
{
	put_bytes(out, field, message->items, message->count);
	message->count = 0;
}

/* Fields may come in any order, so a string joins the table when it is needed. */
static uint64_t add_string(struct writer *writer, const char *text)
{
	OP_AUTO_FREE char *printable = op_printable(text);

	put_bytes(&writer->out, STRING_TABLE, printable, strlen(printable));
	return writer->string_count++;
}

static void put_type(struct writer *writer, unsigned int field, const char *type, const char *unit)
{
	put_number(&writer->message, 1, add_string(writer, type));
	put_number(&writer->message, 2, add_string(writer, unit));
	put_message(&writer->out, field, &writer->message);
}

static void put_header(struct writer *writer)
{
	const struct op_event *event = writer->stacks->event;
	struct db_run sum = pp_runs_sum(&writer->stacks->profile->selection.data);
	const char *type = op_event_is_clock(event) ? "cpu" : event->name;
	const char *unit = op_event_is_clock(event) ? "nanoseconds" : "count";

	add_string(writer, "");
	writer->application_key = add_string(writer, "application");
	writer->cgroup_key = add_string(writer, "cgroup");
	put_type(writer, SAMPLE_TYPE, "samples", "count");
	put_type(writer, SAMPLE_TYPE, type, unit);
	put_type(writer, PERIOD_TYPE, type, unit);
	put_number(&writer->out, PERIOD, event->count);
	put_number(&writer->out, TIME_NANOS,
		   sum.covered.until_ms ? (uint64_t)sum.covered.from_ms * OP_NS_PER_MS
					: sum.start_unix_ns);
	put_number(&writer->out, DURATION_NANOS, sum.duration_ns);
}

/* Marked as having all their names, or pprof would look for the binaries itself. */
static void put_mappings(struct writer *writer)
{
	const struct pp_profile *profile = writer->stacks->profile;

	for (size_t image = 0; image < profile->images.count; image++) {
		const struct op_image_id *id = &profile->selection.data.images.items[image].key.id;

		put_number(&writer->message, 1, image + 1);
		put_number(&writer->message, 2, (uint64_t)(image + 1) << 32);
		put_number(&writer->message, 3, ((uint64_t)(image + 1) << 32) + 4096);
		put_number(&writer->message, 5,
			   add_string(writer, profile->images.items[image].name));
		put_number(&writer->message, 6, add_string(writer, op_image_id_text(id).hex));
		for (unsigned int has_names = 7; has_names <= 10; has_names++)
			put_number(&writer->message, has_names, 1);
		put_message(&writer->out, MAPPING, &writer->message);
	}
}

static void put_functions(struct writer *writer)
{
	for (size_t id = 0; id < writer->stacks->functions.count; id++) {
		const struct pp_function *function = &writer->stacks->functions.items[id];
		uint64_t name = add_string(writer, function->name);
		OP_AUTO_FREE char *mangled = op_printable(function->mangled ?: "");

		writer->application_names[id] = name;
		if (function->is_application)
			continue;
		put_number(&writer->message, 1, id + 1);
		put_number(&writer->message, 2, name);
		/* If the two names are equal, pprof cuts what looks like parameters out of them. */
		put_number(&writer->message, 3,
			   strcmp(mangled, function->name) ? add_string(writer, mangled) : 0);
		put_number(&writer->message, 4,
			   function->line.file ? add_string(writer, function->line.file) : 0);
		put_message(&writer->out, FUNCTION, &writer->message);
	}
}

static void put_locations(struct writer *writer)
{
	for (uint32_t id = 0; id < writer->stacks->frames.count; id++) {
		put_number(&writer->message, 1, id + 1);
		put_number(&writer->message, 2, pp_function_of(writer->stacks, id)->image + 1U);
		put_number(&writer->inner, 1, writer->stacks->frames.items[id].function + 1);
		put_number(&writer->inner, 2, pp_line_in_function(writer->stacks, id));
		put_message(&writer->message, 4, &writer->inner);
		put_message(&writer->out, LOCATION, &writer->message);
	}
}

static void put_label(struct writer *writer, uint64_t key, uint64_t value)
{
	put_number(&writer->inner, 1, key);
	put_number(&writer->inner, 2, value);
	put_message(&writer->message, 3, &writer->inner);
}

static void put_cgroup(struct writer *writer, const struct db_context *context)
{
	uint64_t *name =
		&writer->cgroup_names[context -
				      writer->stacks->profile->selection.data.contexts.items];

	*name = *name ?: add_string(writer, context->cgroup);
	put_label(writer, writer->cgroup_key, *name);
}

static void put_sample(void *context, const struct pp_stack *stack)
{
	struct writer *writer = context;

	for (size_t i = stack->depth; i--;)
		db_put_number(&writer->inner, stack->frames[i] + 1);
	put_message(&writer->message, 1, &writer->inner);
	put_number(&writer->message, 2, stack->count);
	put_number(&writer->message, 2,
		   (uint64_t)((double)stack->count * op_event_weight(writer->stacks->event)));
	put_label(writer, writer->application_key, writer->application_names[stack->application]);
	if (*stack->context->cgroup)
		put_cgroup(writer, stack->context);
	put_message(&writer->out, SAMPLE, &writer->message);
}

bool pp_write_pprof(FILE *file, const struct pp_stacks *stacks, struct op_error *err)
{
	struct writer writer = {
		stacks, .application_names = XCNEWVEC(uint64_t, stacks->functions.count),
		.cgroup_names = XCNEWVEC(uint64_t, stacks->profile->selection.data.contexts.count)
	};

	put_header(&writer);
	put_mappings(&writer);
	put_functions(&writer);
	put_locations(&writer);
	pp_stacks_each(stacks, put_sample, &writer);

	gzFile packed = gzdopen(dup(fileno(file)), "wb");
	bool written = gzfwrite(writer.out.items, 1, writer.out.count, packed) == writer.out.count;

	written &= gzclose(packed) == Z_OK;
	vec_free(&writer.out);
	vec_free(&writer.message);
	vec_free(&writer.inner);
	free(writer.application_names);
	free(writer.cgroup_names);
	return written || op_fail_errno(err, "cannot write the output");
}
