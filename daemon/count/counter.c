#include "daemon/count/counter.h"

#include <inttypes.h>

#include "daemon/space/mapped_file.h"

/* Where a sample fell. */
struct place {
	struct code *code;
	uint64_t offset;
	const struct address_space *space; /* NULL if the process is not known */
	const struct mapping *mapping;	   /* NULL in the kernel */
};

#define trace(counter, topic, ...)                                         \
	do {                                                               \
		if ((counter)->config->trace & (topic))                    \
			op_notify((counter)->config->tracer, __VA_ARGS__); \
	} while (0)

static void on_change(void *context, const struct change *change)
{
	static const char *const verbs[] = { "starts", "executes", "is named", "maps", "ends" };
	struct counter *counter = context;

	trace(counter, TRACE_PROCESSES, "thread %u of %u %s %s", change->tid, change->tgid,
	      verbs[change->kind], change->name);
	processes_apply(counter->processes, change);
}

static void on_lost(void *context, enum db_loss reason, uint64_t count)
{
	struct counter *counter = context;

	counter->lost[reason] += count;
	counter->has_news = true;
	counter->needs_rescan |= reason == DB_LOST_MAP_RECORDS;
}

static bool locate(struct counter *counter, const struct sample *sample, struct place *place)
{
	*place = (struct place){ .space = processes_space(counter->processes, sample->tgid,
							  sample->time) };
	if (sample->in_kernel) {
		place->code =
			kernel_map_find(counter->kernel, sample->pc, sample->time, &place->offset);
		return true;
	}
	if (place->space)
		place->mapping = address_space_find(place->space, sample->pc, sample->time);
	if (!place->mapping)
		return false;
	struct located_frame frame = { place->mapping->code,
				       sample->pc - place->mapping->start + place->mapping->offset,
				       place->mapping };

	jits_place(&counter->jits, sample, place->space, &frame);
	place->code = frame.code;
	place->offset = frame.offset;
	return true;
}

static struct code *application_of(struct counter *counter, const struct place *place)
{
	const struct op_separation *separation = &counter->config->separation;
	struct code *executable = place->space ? place->space->application : NULL;

	if (!place->mapping && separation->kernel)
		return executable ?: kernel_map_core(counter->kernel);
	if (place->mapping && executable &&
	    (separation->library || place->code->key.kind != DB_IMAGE_FILE))
		return executable;
	return place->code;
}

static bool is_wanted(const struct counter *counter, const struct code *application,
		      const struct code *code)
{
	const op_strings *only = &counter->config->only_images;

	return !only->count || op_strings_contain(only, code->key.name) ||
	       op_strings_contain(only, application->key.name);
}

/* At an image's first sample, while its process is most likely still there. */
static void examine(struct counter *counter, const struct sample *sample, struct code *code,
		    const struct mapping *mapping)
{
	if (code->examined_in_run == counter->run_number || !counter->recorder)
		return;
	struct image_file *file =
		mapping ? catalog_open(counter->catalog, sample->tgid, mapping) : NULL;
	/* A timeline outlives upgrades of packages. */
	bool keep = file && (counter->config->timeline.slice_seconds ||
			     !mapped_file_is_packaged(file, code->key.name));

	code->examined_in_run = counter->run_number;
	trace(counter, mapping ? TRACE_FILES : TRACE_KERNEL, "first sample in %s, ID %s%s",
	      code->key.name, code->key.id.size ? op_image_id_text(&code->key.id).hex : "unknown",
	      keep ? "; keeping a copy" : "");
	if (file && code->key.kind == DB_IMAGE_FILE) {
		code->mtime = (uint64_t)file->status.st_mtime;
		code->flush_number = 0; /* it may be in this flush already, without its time */
	}
	if (keep)
		recorder_capture(counter->recorder, &code->key, file);
	else
		image_file_close(file);
}

/* Returns whether it has all of the kernel's half. */
static bool add_kernel_frames(struct counter *counter, const struct sample *sample)
{
	const struct raw_frames *raw = &sample->stack->kernel;
	struct located_stack *stack = &counter->stack;

	for (size_t i = 0; i < raw->count; i++) {
		struct located_frame frame = { 0 };

		frame.code = kernel_map_find(counter->kernel, raw->addresses[i] - (i > 0),
					     sample->time, &frame.offset);
		/* Code that is known only by a name would be many frames that say nothing. */
		if (i && !frame.offset && frame.code == stack->frames[stack->count - 1].code)
			continue;
		if (stack->count == stack->limit)
			return false;
		stack->frames[stack->count++] = frame;
		examine(counter, sample, frame.code, NULL);
	}
	return !raw->is_cut;
}

/* A stack crosses images, so it is filed under its program whatever the separation. */
static void count_stack(struct counter *counter, const struct sample *sample,
			const struct place *place, struct db_context context)
{
	struct located_stack *stack = &counter->stack;
	struct code *program = place->space ? place->space->application : NULL;

	stack->count = 0;

	bool is_complete = !sample->in_kernel || add_kernel_frames(counter, sample);
	size_t kernel_count = stack->count;

	is_complete = is_complete && unwind_user(&counter->unwinder, sample, place->space, stack) &&
		      stack->count;
	for (size_t i = kernel_count; i < stack->count; i++) {
		jits_place(&counter->jits, sample, place->space, &stack->frames[i]);
		examine(counter, sample, stack->frames[i].code, stack->frames[i].mapping);
	}
	/* A precise event's address is not that of the registers; the flat count has the event's.
	 */
	stack->count = OP_MAX(stack->count, 1);

	stack->frames[0] = (struct located_frame){ place->code, place->offset, place->mapping };
	context.application = tally_image(
		&counter->tally, program
					 ?: sample->in_kernel ? kernel_map_core(counter->kernel)
							      : place->code);
	tally_count_stack(&counter->tally, &context, stack, is_complete);

	counter->stacks++;
	counter->complete_stacks += is_complete;
}

static void count(struct counter *counter, const struct sample *sample, const struct place *place)
{
	const struct op_separation *separation = &counter->config->separation;
	struct code *application = application_of(counter, place);

	if (!is_wanted(counter, application, place->code))
		return;
	examine(counter, sample, place->code, place->mapping);

	struct db_context context = {
		sample->event, tally_image(&counter->tally, application), DB_ALL,
		DB_ALL,	       separation->cpu ? sample->cpu : DB_ALL,	  ""
	};

	if (separation->thread) {
		/* A task that is ending has lost its IDs, and reads as -1. */
		context.tgid = sample->tgid == DB_ALL ? 0 : sample->tgid;
		context.tid = sample->tid == DB_ALL ? 0 : sample->tid;
		context.thread_name = processes_thread_name(counter->processes, sample);
	}
	if (separation->cgroup)
		context.cgroup = op_cgroup_name(&counter->cgroups, sample->cgroup);
	context.calls = sample->stack ? DB_STACKS : DB_NO_CALLS;
	tally_count(&counter->tally, &context, place->code, place->offset);
	if (sample->stack)
		count_stack(counter, sample, place, context);
	counter->samples[sample->event]++;
	counter->has_news = true;
}

static void on_sample(void *context, const struct sample *sample)
{
	struct counter *counter = context;
	struct place place;

	if (!locate(counter, sample, &place) &&
	    !(processes_recover(counter->processes, sample) && locate(counter, sample, &place))) {
		on_lost(counter, DB_LOST_NO_MAPPING, 1);
		return;
	}
	trace(counter, TRACE_SAMPLES, "sample of event %u on CPU %u, thread %u: %s+%#" PRIx64,
	      sample->event, sample->cpu, sample->tid, place.code->key.name, place.offset);
	count(counter, sample, &place);
}

void counter_init(struct counter *counter, const struct counter_config *config,
		  const struct op_notifier *notifier)
{
	*counter = (struct counter){
		.config = config,
		.sink = { on_change, on_sample, on_lost, counter },
		.catalog = catalog_new(),
		.kernel = kernel_map_new(&config->kernel, notifier),
	};
	counter->processes = processes_new(counter->catalog);
	counter->unwinder =
		(struct unwinder){ arch_native(), config->stacks.unwind == OP_UNWIND_CFI,
				   counter->catalog };
	counter->jits.notifier = notifier;
	counter->stack.limit = (size_t)config->stacks.depth + 1;
	counter->stack.frames = XNEWVEC(struct located_frame, counter->stack.limit);
}

void counter_free(struct counter *counter)
{
	tally_free(&counter->tally);
	unwinder_free(&counter->unwinder);
	jits_free(&counter->jits);
	op_cgroup_names_free(&counter->cgroups);
	free(counter->stack.frames);
	kernel_map_free(counter->kernel);
	processes_free(counter->processes);
	catalog_free(counter->catalog);
}

void counter_begin_run(struct counter *counter)
{
	counter->run_number++;
	counter->stacks = counter->complete_stacks = 0;
	memset(counter->samples, 0, sizeof(counter->samples));
	memset(counter->lost, 0, sizeof(counter->lost));
}
