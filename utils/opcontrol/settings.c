#include "utils/opcontrol/settings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "daemon/source/choice.h"
#include "libop/base/file.h"
#include "libop/cgroup.h"
#include "libop/events/preset.h"
#include "libop/events/resolve.h"

static bool has_repeat(const op_event_specs *events, struct op_error *err)
{
	vec_each(event, events) {
		for (const struct op_event_spec *earlier = events->items; earlier < event;
		     earlier++) {
			if (!strcasecmp(earlier->name, event->name) &&
			    !strcmp(earlier->mask, event->mask) && earlier->count == event->count &&
			    earlier->kernel == event->kernel && earlier->user == event->user)
				return !op_fail(err, "event %s is given twice; give it once",
						event->name);
		}
	}
	return false;
}

static bool add_preset(struct op_daemonrc *settings, const char *name, struct op_error *err)
{
	OP_CLEANUP(op_event_machine_free) struct op_event_machine machine = { 0 };

	return source_probe_machine(settings->source, &machine, err) &&
	       op_preset_expand(&machine, name, &settings->events, &cli_notifier, err);
}

static bool apply_events(struct op_daemonrc *settings, const struct typed_settings *typed,
			 struct op_error *err)
{
	if (typed->events.count || typed->preset) {
		vec_free(&settings->events);
		/* A saved frequency was for the events that are now gone. */
		settings->frequency = 0;
	}
	vec_each(list, &typed->events) {
		if (!op_event_specs_parse(*list, true, &settings->events, err))
			return false;
	}
	if (typed->preset && !add_preset(settings, typed->preset, err))
		return false;
	if (settings->events.count == 1 && !settings->events.items[0].count &&
	    !strcasecmp(settings->events.items[0].name, "default") &&
	    settings->events.items[0].kernel == settings->events.items[0].user)
		vec_free(&settings->events);
	if (typed->frequency && !op_setting_number("--frequency", typed->frequency, OP_MAX_HZ,
						   &settings->frequency, err))
		return false;

	op_events resolved = { 0 };
	bool usable = settings_resolve_events(settings, &resolved, err);

	vec_free(&resolved);
	return usable && !has_repeat(&settings->events, err);
}

bool settings_resolve_events(const struct op_daemonrc *settings, op_events *events,
			     struct op_error *err)
{
	OP_CLEANUP(op_event_machine_free) struct op_event_machine machine = { 0 };

	return source_probe_machine(settings->source, &machine, err) &&
	       op_events_resolve(&machine, &settings->events, settings->frequency, events, NULL,
				 err);
}

static bool apply_kernel(struct op_daemonrc *settings, const struct typed_settings *typed,
			 struct op_error *err)
{
	if (typed->vmlinux && typed->no_vmlinux)
		return op_fail(err, "--vmlinux and --no-vmlinux contradict each other; give one");
	if (typed->vmlinux || typed->no_vmlinux) {
		free(settings->vmlinux);
		settings->vmlinux = typed->no_vmlinux ? xstrdup(OP_NO_VMLINUX)
						      : op_vmlinux_path(typed->vmlinux, err);
		settings->kernel_range = (struct op_kernel_range){ 0 };
		if (!settings->vmlinux)
			return false;
	}
	return !typed->kernel_range ||
	       op_kernel_range_parse(typed->kernel_range, &settings->kernel_range, err);
}

static void apply_images(op_strings *images, const char *list)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_strings_free(images);
	op_list_split(list, &items);
	if (op_strings_contain(&items, "all"))
		return;
	vec_each(item, &items) {
		vec_push(images, op_absolute_path(*item));
		if (access(*item, F_OK))
			cli_say("warning: --image %s: %s; it is counted only if it is there when "
				"the daemon starts",
				*item, strerror(errno));
	}
}

static void set_unless(char **setting, const char *text, const char *nothing)
{
	free(*setting);
	*setting = *text && strcmp(text, nothing) != 0 ? xstrdup(text) : NULL;
}

static bool apply_confinement(struct op_daemonrc *settings, const struct typed_settings *typed,
			      struct op_error *err)
{
	gid_t group;

	if (typed->shared.cgroup)
		set_unless(&settings->cgroup, typed->shared.cgroup, "all");
	if (typed->shared.group)
		set_unless(&settings->group, typed->shared.group, "none");
	if (settings->source == OP_SOURCE_PTRACE)
		return op_fail(err, "ptrace cannot sample the whole machine; use operf "
				    "--source=ptrace COMMAND");

	bool must_exist = typed->shared.cgroup && settings->cgroup;
	OP_AUTO_FREE char *directory =
		must_exist ? op_cgroup_directory(settings->cgroup, err) : NULL;

	return (!must_exist || directory) &&
	       (!settings->group || op_group_parse(settings->group, &group, err));
}

/* The limits go with the timeline that they were for. */
static bool apply_timeline(struct op_timeline *timeline, const char *const texts[3],
			   struct op_error *err)
{
	if (!op_timeline_parse(texts, timeline, err))
		return false;
	if (!timeline->slice_seconds && !texts[1] && !texts[2])
		*timeline = (struct op_timeline){ 0 };
	return op_timeline_check(timeline, err);
}

bool settings_apply(struct op_daemonrc *settings, const struct typed_settings *typed,
		    struct op_error *err)
{
	if (typed->session_dir) {
		free(settings->session_dir);
		settings->session_dir = op_absolute_path(typed->session_dir);
		if (!op_make_dirs(settings->session_dir, 0755))
			return op_fail(err,
				       "--session-dir %s: %s; choose a place that can be written",
				       typed->session_dir, strerror(errno));
	}
	if (typed->source && !op_source_parse(typed->source, &settings->source, err))
		return false;
	if (typed->images)
		apply_images(&settings->images, typed->images);
	if (!op_stack_settings_parse(typed->shared.stacks, &settings->stacks, err))
		return false;

	return (!typed->separate ||
		op_separation_parse(typed->separate, &settings->separation, err)) &&
	       op_buffer_sizes_parse(typed->buffers, &settings->buffers, err) &&
	       apply_timeline(&settings->timeline, typed->shared.timeline, err) &&
	       apply_confinement(settings, typed, err) && apply_kernel(settings, typed, err) &&
	       apply_events(settings, typed, err);
}

static void print_text(const char *label, const char *text)
{
	OP_AUTO_FREE char *printable = op_printable(text);

	printf("%s: %s\n", label, printable);
}

static void print_if_set(const char *label, uint64_t number)
{
	if (number)
		printf("%s: %" PRIu64 "\n", label, number);
}

static void print_separation(const struct op_separation *by)
{
	printf("Separate options:%s%s%s%s%s%s\n", by->library ? " library" : "",
	       by->kernel ? " kernel" : "", by->thread ? " thread" : "", by->cpu ? " cpu" : "",
	       by->cgroup ? " cgroup" : "",
	       by->library || by->thread || by->cpu || by->cgroup ? "" : " none");
}

void settings_print(const struct op_daemonrc *settings)
{
	OP_AUTO_FREE char *images = op_strings_join(&settings->images, ",");

	print_text("Session-dir", op_daemonrc_session_dir(settings));
	for (size_t i = 0; i < settings->events.count; i++) {
		OP_AUTO_FREE char *label = op_format("Event %zu", i);
		OP_AUTO_FREE char *spec = op_event_spec_format(&settings->events.items[i]);

		print_text(label, spec);
	}
	print_separation(&settings->separation);
	print_text("vmlinux file", settings->vmlinux ?: OP_KALLSYMS);
	print_text("Image filter", *images ? images : "none");
	printf("Call-graph depth: %" PRIu64 "\n", settings->stacks.depth);
	print_if_set("Buffer size", settings->buffers.total_words);
	print_if_set("CPU buffer watershed", settings->buffers.watershed_words);
	print_if_set("CPU buffer size", settings->buffers.cpu_samples);
	print_if_set("Frequency", settings->frequency);
	print_if_set("Stack size", settings->stacks.copy_bytes);
	print_if_set("Timeline seconds", settings->timeline.slice_seconds);
	print_if_set("Keep seconds", settings->timeline.keep_seconds);
	print_if_set("Max size", settings->timeline.max_bytes);
	if (settings->cgroup)
		print_text("Cgroup", settings->cgroup);
	if (settings->group)
		print_text("Group", settings->group);
	if (settings->stacks.unwind)
		print_text("Unwind", op_unwind_name(settings->stacks.unwind));
}
