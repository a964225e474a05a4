#include "daemon/source/perf_source.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include "daemon/source/cpu_watch.h"
#include "daemon/source/perf_parse.h"
#include "daemon/source/perf_rings.h"
#include "daemon/source/proc_scan.h"
#include "daemon/source/sideband.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"
#include "libop/cgroup.h"
#include "libop/events/access.h"
#include "libop/events/resolve.h"

/* With the chain and the registers, it must fit the 16 bits of a record's size. */
#define MAX_COPY_BYTES (60 * 1024)
#define MAX_CHAIN_FRAMES 400
#define ZERO_SKID 2

/* A process that starts threads faster than we attach to them would keep us for ever. */
#define MAX_ATTACH_PASSES 20

struct perf_source {
	struct source source;
	struct source_config *config;
	struct perf_stack_layout layout;
	struct perf_set samples;
	struct sideband sideband;
	bool scanned;
	struct cpu_watch cpus;
	bool is_broken; /* the events could not be opened again */
};

static void choose_stack_layout(struct perf_source *perf, const struct op_notifier *notifier)
{
	struct stack_config *stacks = &perf->config->stacks;
	long long most = op_read_number("/proc/sys/kernel/perf_event_max_stack", 127);

	perf->layout.max_frames =
		(uint16_t)(stacks->depth ? OP_MIN(OP_MAX(most, 1), MAX_CHAIN_FRAMES) : 0);
	perf->layout.has_cgroup = perf->config->wants_cgroups;
	perf->layout.arch = stacks->copy_bytes ? arch_native() : NULL;
	if (stacks->copy_bytes <= MAX_COPY_BYTES)
		return;
	stacks->copy_bytes = MAX_COPY_BYTES;
	op_notify(notifier, "perf_events copies at most %dK of a stack; the driver can copy more",
		  MAX_COPY_BYTES / 1024);
}

static void ask_for_stacks(const struct perf_source *perf, struct perf_event_attr *attr)
{
	if (perf->layout.max_frames) {
		attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
		attr->exclude_callchain_kernel = attr->exclude_kernel;
		attr->sample_max_stack = perf->layout.max_frames;
	}
	if (perf->layout.arch) {
		attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		attr->sample_regs_user = perf->layout.arch->perf_mask;
		attr->sample_stack_user = perf->config->stacks.copy_bytes;
	}
}

static bool add_event(struct perf_source *perf, uint32_t position, pid_t tid, bool from_exec)
{
	const struct source_config *config = perf->config;
	const struct op_event *event = &config->events.items[position];
	struct perf_event_attr attr = op_perf_attr_of(event);
	bool missed_cores = perf->samples.misses_cores;

	attr.sample_period = event->count;
	attr.sample_type = PERF_SAMPLE_FIELDS | (config->wants_cgroups ? PERF_SAMPLE_CGROUP : 0);
	/* A copy inherited while it is being enabled could stay disabled. */
	attr.disabled = from_exec || config->target == TARGET_SYSTEM;
	attr.enable_on_exec = from_exec;
	attr.inherit = tid >= 0;
	attr.precise_ip = event->type == PERF_TYPE_SOFTWARE ? 0 : ZERO_SKID;
	ask_for_stacks(perf, &attr);

	bool added = perf_set_add(&perf->samples, attr, tid, position);

	if (!added || !event->twin_type)
		return added;
	attr.type = event->twin_type;
	attr.config = event->twin_config;
	added = perf_set_add(&perf->samples, attr, tid, position);
	perf->samples.misses_cores = missed_cores;
	return added;
}

static bool attach(struct perf_source *perf, pid_t tid, struct op_error *err)
{
	const struct source_config *config = perf->config;
	bool from_exec = config->target == TARGET_COMMAND && tid >= 0;

	for (uint32_t i = 0; i < config->events.count; i++) {
		const struct op_event *event = &config->events.items[i];

		if (add_event(perf, i, tid, from_exec))
			continue;
		if (config->cgroup && errno == ENOENT && event->type == PERF_TYPE_SOFTWARE)
			return op_fail(err,
				       "cgroup %s: it has gone, or the perf_event controller is "
				       "mounted as version 1; unmount that",
				       config->cgroup);
		op_perf_explain(errno, event->name, tid, err);
		return false;
	}
	if (sideband_follow(&perf->sideband, tid, from_exec))
		return true;
	op_perf_explain(errno, "for mappings", tid, err);
	return false;
}

static bool is_listed(const pid_list *list, pid_t tid)
{
	vec_each(listed, list) {
		if (*listed == tid)
			return true;
	}
	return false;
}

/* A thread whose creation we saw has inherited the events, and must not get them twice. */
static bool attach_new_threads(struct perf_source *perf, pid_list *attached, struct op_error *err)
{
	pid_list tids = { 0 };
	bool ok = true;

	proc_list_threads(perf->config->pid, &tids);
	vec_each(tid, &tids) {
		if (!ok || is_listed(attached, *tid) || sideband_saw_fork(&perf->sideband, *tid))
			continue;
		ok = attach(perf, *tid, err) || err->errnum == ESRCH;
		vec_push(attached, *tid);
	}
	vec_free(&tids);
	return ok;
}

static bool attach_process(struct perf_source *perf, struct op_error *err)
{
	pid_list attached = { 0 };
	size_t before = SIZE_MAX;
	bool ok = true;

	for (int pass = 0; ok && attached.count != before && pass < MAX_ATTACH_PASSES; pass++) {
		before = attached.count;
		ok = attach_new_threads(perf, &attached, err);
	}
	vec_free(&attached);
	if (ok && !perf->samples.members.count) {
		op_perf_explain(ESRCH, "", perf->config->pid, err);
		return false;
	}
	return ok;
}

static bool open_all(struct perf_source *perf, const struct op_notifier *notifier,
		     struct op_error *err)
{
	struct source_config *config = perf->config;

	if (!perf_rings_open(config, &perf->samples, &perf->sideband, perf->source.poll_fd,
			     notifier, err))
		return false;
	if (config->target == TARGET_PROCESS)
		return attach_process(perf, err);
	/* The side band is not confined: a process can be moved in after it has mapped its code. */
	perf->samples.cgroup = config->cgroup;
	return attach(perf, config->target == TARGET_SYSTEM || config->cgroup ? -1 : config->pid,
		      err);
}

/* Until it works: a CPU can go again while we open its events. */
static void follow_hotplug(struct perf_source *perf, const struct sink *sink)
{
	struct op_error err;

	if (!cpu_watch_changed(&perf->cpus) && !perf->is_broken)
		return;
	perf_set_close(&perf->samples);
	sideband_close(&perf->sideband);
	perf->is_broken = !open_all(perf, NULL, &err) ||
			  !perf_set_enable(&perf->samples, perf->source.is_sampling, &err);
	sink->lost(sink->context, DB_LOST_CPU_GAPS, perf->source.is_sampling);
	sink->lost(sink->context, DB_LOST_MAP_RECORDS, 0);
}

static bool perf_enable(struct source *source, bool on, const struct sink *sink,
			struct op_error *err)
{
	struct perf_source *perf = (struct perf_source *)source;
	enum target_kind target = perf->config->target;

	if (on && !perf->scanned && target == TARGET_SYSTEM)
		proc_scan_all(0, sink);
	else if (on && !perf->scanned && target == TARGET_PROCESS)
		proc_scan_process(perf->config->pid, 0, sink);
	perf->scanned |= on;
	source->is_sampling = on;
	return (on && target == TARGET_COMMAND) || perf_set_enable(&perf->samples, on, err);
}

static void deliver(struct perf_source *perf, const struct perf_event_header *record, int cpu,
		    const struct sink *sink)
{
	const struct perf_member *member;
	struct perf_sample parsed;

	if (record->type == PERF_RECORD_SAMPLE &&
	    perf_parse_sample(record, &perf->layout, &parsed) &&
	    (member = perf_set_member(&perf->samples, parsed.id))) {
		parsed.sample.event = member->tag;
		parsed.sample.cpu = (uint32_t)cpu;
		sink->sample(sink->context, &parsed.sample);
	} else if (record->type == PERF_RECORD_LOST) {
		perf->samples.losses_in_records += perf_parse_lost(record);
	} else if (record->type == PERF_RECORD_THROTTLE) {
		sink->lost(sink->context, DB_LOST_THROTTLED, 1);
	} else if (record->type != PERF_RECORD_UNTHROTTLE) {
		sink->lost(sink->context, DB_LOST_BAD_RECORD, 1);
	}
}

static void perf_drain(struct source *source, const struct sink *sink)
{
	struct perf_source *perf = (struct perf_source *)source;
	const struct perf_event_header *record;
	bool was_full = false;

	vec_each(ring, &perf->samples.rings)
		perf_ring_mark(ring);
	sideband_drain(&perf->sideband, sink);
	vec_each(ring, &perf->samples.rings) {
		was_full |= ring->mark - ring->tail > ring->size / 2;
		while ((record = perf_ring_next(ring, perf->samples.spare)))
			deliver(perf, record, ring->cpu, sink);
	}

	uint64_t lost = perf_set_new_losses(&perf->samples, was_full);

	if (lost)
		sink->lost(sink->context, DB_LOST_RING_FULL, lost);
	if (perf->config->target == TARGET_SYSTEM)
		follow_hotplug(perf, sink);
}

static uint64_t perf_occurrences(const struct source *source, uint32_t event)
{
	return perf_set_count(&((const struct perf_source *)source)->samples, event);
}

static struct op_event_times perf_times(const struct source *source, uint32_t event)
{
	const struct perf_source *perf = (const struct perf_source *)source;
	const struct source_config *config = perf->config;

	if (perf->samples.misses_cores || config->events.items[event].type == PERF_TYPE_SOFTWARE)
		return (struct op_event_times){ 0 };
	return perf_set_times(&perf->samples, event,
			      config->target != TARGET_SYSTEM && !config->cgroup);
}

static void perf_close(struct source *source)
{
	struct perf_source *perf = (struct perf_source *)source;

	perf_set_close(&perf->samples);
	sideband_close(&perf->sideband);
	op_close_at(&source->poll_fd);
	free(perf);
}

struct source *perf_source_open(struct source_config *config, const struct op_notifier *notifier,
				struct op_error *err)
{
	static const struct source_ops ops = { .name = "perf_events",
					       .enable = perf_enable,
					       .drain = perf_drain,
					       .occurrences = perf_occurrences,
					       .times = perf_times,
					       .close = perf_close };
	struct perf_source *perf = XCNEW(struct perf_source);

	perf->source = (struct source){ .ops = &ops, .poll_fd = epoll_create1(EPOLL_CLOEXEC) };
	perf->config = config;
	choose_stack_layout(perf, notifier);
	if (config->cgroup || config->wants_cgroups)
		op_cgroups_prepare();
	if (config->target == TARGET_SYSTEM)
		cpu_watch_changed(&perf->cpus);
	if (op_perf_narrow_modes(&config->events,
				 config->target == TARGET_SYSTEM || config->cgroup ? -1 : 0,
				 notifier, err) &&
	    open_all(perf, notifier, err)) {
		if (perf->samples.misses_cores)
			op_notify(notifier,
				  "an event exists on only one kind of this CPU's cores, so work "
				  "on the others is missing from it; the generic events cover all");
		return &perf->source;
	}
	perf_close(&perf->source);
	return NULL;
}
