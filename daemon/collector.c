#include "daemon/collector.h"

#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "daemon/count/sharing.h"
#include "daemon/count/slicer.h"
#include "daemon/source/choice.h"
#include "libop/base/clock.h"
#include "libop/cpu.h"

#define FLUSH_INTERVAL_NS OP_NS_PER_S

/* Short, since a sampled file is opened at the next drain, and may not be there for long. */
#define DRAIN_INTERVAL_MS 50
/* At a low rate it is longer, or waking up would cost more than the samples. */
#define SLOWEST_DRAIN_MS 500
#define SAMPLES_A_DRAIN 10
#define PAUSED_INTERVAL_MS 1000

/* How long after its exit record a process may still be sampled, tearing down its memory. */
#define LINGER_NS OP_NS_PER_S

/* Such a timeline is meant to run for long, and so to meet a power cut. */
#define SYNCED_SLICE_SECONDS 10

#define MAX_NOTES 100
#define DEFAULT_COPY_BYTES 32768
/* With frame pointers, the copy need only get us out of the innermost frames, which may have none.
 */
#define LEAF_COPY_BYTES 512
#define TRIM_INTERVAL_NS (60 * OP_NS_PER_S)

struct collector {
	struct collector_config *config;
	const struct op_notifier *notifier;
	struct op_notifier noting; /* also writes into the run's notes */
	struct source *source;
	const struct db_dir *dir;
	struct counter counter;
	struct db_run run;
	uint64_t enabled_since; /* 0 while sampling is off */
	uint64_t last_flush;
	uint64_t last_sweep;
	uint64_t last_trim;
	struct slicer slicer;
	struct sharing sharing;
	bool is_ending; /* the run */
};

void collector_config_free(struct collector_config *config)
{
	vec_free(&config->source.events);
	op_strings_free(&config->counter.only_images);
	free(config->source.cgroup);
}

static void note(void *context, const char *text)
{
	struct collector *collector = context;

	if (collector->run.notes.count < MAX_NOTES)
		vec_push(&collector->run.notes, xstrdup(text));
	op_notify(collector->notifier, "%s", text);
}

static void describe_run(struct collector *collector)
{
	struct db_run *run = &collector->run;
	struct utsname system;
	struct op_cpu cpu;

	uname(&system);
	op_cpu_describe(&cpu);
	run->host = xstrdup(system.nodename);
	run->kernel = xstrdup(system.release);
	run->machine = xstrdup(system.machine);
	run->cpu_model = xstrdup(cpu.model);
	run->cpu_khz = cpu.khz;
	run->source = xstrdup(collector->source->ops->name);
	run->command = xstrdup(collector->config->command);
}

static struct stack_config stack_config_for(const struct op_stack_settings *settings)
{
	uint64_t bytes = settings->copy_bytes
				 ?: settings->unwind == OP_UNWIND_FP ? LEAF_COPY_BYTES
								     : DEFAULT_COPY_BYTES;

	if (!settings->depth)
		return (struct stack_config){ 0 };
	return (struct stack_config){ (uint32_t)settings->depth,
				      arch_native() ? (uint32_t)(bytes + 7) / 8 * 8 : 0,
				      settings->copy_bytes };
}

/* Stack copies fill a ring in milliseconds, so a busy workload must not keep us waiting. */
static void take_priority(void)
{
	setpriority(PRIO_PROCESS, 0, -20);
}

static bool samples_kernel(const op_events *events)
{
	vec_each(event, events) {
		if (event->kernel)
			return true;
	}
	return false;
}

struct collector *collector_open(struct collector_config *config,
				 const struct op_notifier *notifier, struct op_error *err)
{
	config->source.wants_cgroups = config->counter.separation.cgroup;
	config->source.stacks = stack_config_for(&config->counter.stacks);

	struct source *source = source_open(&config->source, notifier, err);

	if (!source)
		return NULL;

	struct collector *collector = XCNEW(struct collector);

	collector->config = config;
	collector->notifier = notifier;
	collector->noting = (struct op_notifier){ note, collector };
	collector->source = source;
	collector->sharing = (struct sharing){ source, &config->source.events };
	config->counter.tracer = notifier;
	counter_init(&collector->counter, &config->counter, &collector->noting);
	describe_run(collector);
	collector->slicer = (struct slicer){ config->counter.timeline.slice_seconds * OP_NS_PER_S,
					     config->source.target == TARGET_SYSTEM };
	if (config->source.stacks.depth)
		take_priority();
	/* Otherwise it waits for a kernel sample, which a short command may never have. */
	if (config->source.target == TARGET_SYSTEM || config->counter.kernel.vmlinux ||
	    (config->source.stacks.depth && samples_kernel(&config->source.events)))
		kernel_map_load(collector->counter.kernel);
	return collector;
}

void collector_close(struct collector *collector)
{
	if (!collector)
		return;
	recorder_stop(collector->counter.recorder);
	collector->source->ops->close(collector->source);
	counter_free(&collector->counter);
	db_run_free(&collector->run);
	free(collector);
}

static void update_duration(struct collector *collector)
{
	uint64_t now = op_monotonic_ns();

	if (collector->enabled_since) {
		collector->run.duration_ns += now - collector->enabled_since;
		collector->enabled_since = now;
	}
}

const struct db_run *collector_run(struct collector *collector)
{
	struct db_run *run = &collector->run;

	if (collector->counter.recorder)
		update_duration(collector);
	run->samples = 0;
	for (size_t i = 0; i < OP_MAX_EVENTS; i++)
		run->samples += collector->counter.samples[i];
	run->stacks = collector->counter.stacks;
	run->complete_stacks = collector->counter.complete_stacks;
	memcpy(run->lost, collector->counter.lost, sizeof(run->lost));
	return run;
}

static void submit(struct collector *collector, bool finished, bool fold)
{
	struct db_data data = { 0 };

	jits_catch_up(&collector->counter.jits, collector->counter.processes, collector->is_ending,
		      &collector->counter.tally.flush);
	sharing_note(&collector->sharing, &collector->run);
	collector->run.revision++;
	collector->run.finished = finished;
	tally_take(&collector->counter.tally, &collector->config->source.events, &data);

	const struct db_run run =
		collector->slicer.length_ns
			? slicer_part_of(&collector->slicer, collector_run(collector),
					 op_monotonic_ns())
			: *collector_run(collector);

	db_data_add_run(&data, &run);
	recorder_submit(collector->counter.recorder, &data, fold);
	collector->counter.has_news = false;
	collector->last_flush = op_monotonic_ns();
	/* So that the files are examined, and kept, anew. */
	collector->counter.run_number += recorder_take_pruned(collector->counter.recorder);
}

/* Right after a drain: ends a slice whose time has come, and begins the next. */
static void turn_slice(struct collector *collector)
{
	struct slicer *slicer = &collector->slicer;
	bool goes_on = slicer->length_ns && collector->enabled_since && !collector->is_ending;
	struct slicer_time now = slicer_now();

	if (slicer->is_open && (!goes_on || slicer_is_due(slicer, now))) {
		submit(collector, true, true);
		collector->slicer.before = collector->run;
		slicer->is_open = false;
		sharing_restart(&collector->sharing);
	}
	if (goes_on && !slicer->is_open)
		slicer_begin(slicer, now);
}

/* A timeline is folded only at the ends of its slices. */
static void flush(struct collector *collector, bool finished, bool fold)
{
	turn_slice(collector);
	if (!collector->slicer.length_ns)
		submit(collector, finished, fold);
	else if (collector->slicer.is_open)
		submit(collector, finished, false);
}

bool collector_begin_run(struct collector *collector, const struct db_dir *dir,
			 struct op_error *err)
{
	struct counter *counter = &collector->counter;
	struct db_run *run = &collector->run;
	struct db_writer_options options = {
		.access = { collector->config->source.target == TARGET_SYSTEM,
			    collector->config->group },
		.timeline = collector->config->counter.timeline,
		.durable =
			collector->config->durable ||
			collector->config->counter.timeline.slice_seconds >= SYNCED_SLICE_SECONDS,
	};

	counter->recorder = recorder_start(dir, options, collector->notifier, err);
	if (!counter->recorder)
		return false;
	collector->dir = dir;
	counter_begin_run(counter);
	update_duration(collector);
	run->duration_ns = 0;
	collector->slicer.before = (struct db_run){ 0 };
	sharing_restart(&collector->sharing);
	run->start_unix_ns = op_clock_ns(CLOCK_REALTIME);
	if (getrandom(&run->id, sizeof(run->id), GRND_NONBLOCK) < 0)
		run->id = run->start_unix_ns;
	flush(collector, !collector->enabled_since, false);
	return true;
}

static void follow_switch(struct collector *collector)
{
	bool on = collector->source->is_sampling;

	if (on == collector_is_enabled(collector))
		return;
	update_duration(collector);
	collector->enabled_since = on ? op_monotonic_ns() : 0;
	collector->counter.has_news = true;
}

static void drain(struct collector *collector)
{
	struct counter *counter = &collector->counter;
	struct source *source = collector->source;
	uint64_t unplaced = counter->lost[DB_LOST_NO_MAPPING];

	source->ops->drain(source, &counter->sink);
	if (source->ops->note_unplaced)
		source->ops->note_unplaced(source, counter->lost[DB_LOST_NO_MAPPING] - unplaced);
	if (counter->needs_rescan)
		processes_rescan(counter->processes, op_monotonic_ns());
	counter->needs_rescan = false;
	follow_switch(collector);
}

bool collector_dump(struct collector *collector, struct op_error *err)
{
	drain(collector);
	flush(collector, !collector->enabled_since, true);
	while (!recorder_wait(collector->counter.recorder, 10 * OP_NS_PER_MS))
		drain(collector);
	if (collector->source->ops->copy_stats)
		collector->source->ops->copy_stats(collector->dir);
	return recorder_check(collector->counter.recorder, err);
}

bool collector_end_run(struct collector *collector, struct op_error *err)
{
	struct recorder *recorder = collector->counter.recorder;

	if (!recorder)
		return op_fail(err, "no session is open; the latest samples are not stored");

	/* No draining after the last flush: those samples are the next run's. */
	drain(collector);
	collector->is_ending = true;
	flush(collector, true, true);
	collector->is_ending = false;
	while (!recorder_wait(recorder, OP_NS_PER_S))
		;

	bool written = recorder_check(recorder, err);

	recorder_stop(recorder);
	collector->counter.recorder = NULL;
	return written;
}

bool collector_enable(struct collector *collector, bool on, struct op_error *err)
{
	if (!collector->source->ops->enable(collector->source, on, &collector->counter.sink, err))
		return false;
	follow_switch(collector);
	/* So that a run that is killed at once does not read as a finished one. */
	if (on)
		flush(collector, false, false);
	return true;
}

bool collector_is_enabled(const struct collector *collector)
{
	return collector->enabled_since;
}

bool collector_take_dump_request(struct collector *collector)
{
	bool requested = collector->source->dump_requested;

	collector->source->dump_requested = false;
	return requested;
}

static int wait_ms(const struct collector *collector)
{
	uint64_t now = op_monotonic_ns(),
		 due = collector->slicer.is_open ? collector->slicer.due_ns : UINT64_MAX;
	uint64_t interval =
		OP_MIN(OP_MAX(SAMPLES_A_DRAIN * UINT64_C(1000) /
				      OP_MAX(source_rate(&collector->config->source), 1),
			      DRAIN_INTERVAL_MS),
		       SLOWEST_DRAIN_MS);

	return (int)OP_MIN(collector->enabled_since ? interval : PAUSED_INTERVAL_MS,
			   (due - OP_MIN(now, due)) / OP_NS_PER_MS + 1);
}

void collector_step(struct collector *collector, struct pollfd *fds, size_t count)
{
	struct pollfd all[COLLECTOR_MAX_WAIT_FDS + 1] = { { collector->source->poll_fd, POLLIN,
							    0 } };

	for (size_t i = 0; i < count; i++)
		all[i + 1] = (struct pollfd){ fds[i].fd, fds[i].events, 0 };
	poll(all, count + 1, wait_ms(collector));
	memcpy(fds, all + 1, count * sizeof(*fds));

	uint64_t now = op_monotonic_ns();

	drain(collector);
	turn_slice(collector);
	if (now >= collector->last_flush + FLUSH_INTERVAL_NS &&
	    (collector->counter.has_news || collector->counter.jits.processes.count))
		flush(collector, !collector->enabled_since, false);
	if (now - collector->last_sweep < FLUSH_INTERVAL_NS)
		return;
	collector->last_sweep = now;
	processes_forget(collector->counter.processes, now - LINGER_NS);
	if (now - collector->last_trim > TRIM_INTERVAL_NS) {
		collector->last_trim = now;
		unwinder_trim(&collector->counter.unwinder);
	}
}

uint64_t collector_samples(const struct collector *collector, uint32_t event)
{
	return collector->counter.samples[event];
}

uint64_t collector_occurrences(const struct collector *collector, uint32_t event)
{
	const struct source *source = collector->source;

	return source->ops->occurrences ? source->ops->occurrences(source, event) : 0;
}
