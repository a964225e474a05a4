#include "utils/operf/options.h"

#include <errno.h>

#include "daemon/control/shared_options.h"
#include "daemon/source/choice.h"
#include "daemon/source/proc_scan.h"
#include "libop/events/preset.h"
#include "libop/events/resolve.h"

struct typed {
	op_strings events;
	const char *preset;
	const char *frequency;
	const char *source;
	const char *pid;
	const char *vmlinux;
	const char *verbose;
	bool system_wide;
	bool callgraph;
	struct shared_options shared;
	bool lazy;
};

static void typed_free(struct typed *typed)
{
	op_strings_free(&typed->events);
}

static bool parse_words(struct operf_options *options, struct typed *typed, int argc, char **argv,
			struct op_error *err)
{
	struct op_separation *separation = &options->collector.counter.separation;
	/* clang-format off */
	const struct cli_option table[] = {
		{ "events", 'e', "SPECS", "sample these events: NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]],...",
		  .values = &typed->events },
		{ "event", 0, "SPECS", .values = &typed->events },
		{ "preset", 0, "NAME", "the events for ipc, memory, branch or faults", .value = &typed->preset },
		{ "frequency", 'F', "HZ", "samples a second and CPU (default 997)",
		  .value = &typed->frequency },
		{ "session-dir", 'd', "DIR", "where to keep the profile (default ./oprofile_data)",
		  .value = &options->session_dir },
		{ "append", 'a', NULL, "add to the current session", .flag = &options->append },
		{ "pid", 'p', "PID", "profile a running process", .value = &typed->pid },
		{ "system-wide", 's', NULL, "profile the whole machine", .flag = &typed->system_wide },
		{ "source", 0, "NAME", "perf (default); ptrace, which needs no permission; or driver",
		  .value = &typed->source },
		{ "separate-thread", 't', NULL, "keep threads apart", .flag = &separation->thread },
		{ "separate-cpu", 'c', NULL, "keep CPUs apart", .flag = &separation->cpu },
		{ "separate-cgroup", 0, NULL, "keep cgroups apart", .flag = &separation->cgroup },
		{ "short-tasks", 0, NULL, "as root: cover a command of many short processes too",
		  .flag = &options->short_tasks },
		{ "callgraph", 'g', NULL, "record call stacks", .flag = &typed->callgraph },
		{ "vmlinux", 'k', "FILE", "the running kernel's ELF file, for its source lines",
		  .value = &typed->vmlinux },
		{ "lazy-conversion", 'l', NULL, "has nothing left to do", .flag = &typed->lazy },
		{ "verbose", 'V', "LIST", "trace debug, record, convert, misc, sfile, arcs or all",
		  .value = &typed->verbose },
		{ 0 },
	};
	/* clang-format on */

	options->cli = (struct cli){
		.synopsis = "[OPTION...] {COMMAND [ARGUMENT...] | --pid PID | --system-wide}",
		.help_letter = 'h',
		.usage_letter = 'u',
		.options_end_at_operand = true
	};
	*separation = (struct op_separation){ .library = true, .kernel = true };
	return cli_parse(
		&options->cli,
		(const struct cli_option *[]){ table, shared_options_table(&typed->shared), NULL },
		argc, argv, err);
}

static bool choose_target(struct operf_options *options, const struct typed *typed,
			  struct op_error *err)
{
	struct source_config *source = &options->collector.source;
	const op_strings *command = &options->cli.operands;
	int targets =
		!!command->count + !!typed->pid + (typed->system_wide || typed->shared.cgroup);
	uint64_t pid;

	if (targets != 1)
		return op_fail(
			err,
			"%s; give one of a command, --pid PID, --cgroup PATH and --system-wide",
			targets ? "too many things to profile" : "nothing to profile");
	if (options->short_tasks && !command->count)
		return op_fail(err, "--short-tasks is for a command; --system-wide and --cgroup "
				    "cover them anyway");
	if (typed->shared.group && !typed->system_wide && !typed->shared.cgroup)
		return op_fail(err, "--group is for --system-wide and --cgroup; other profiles are "
				    "not private");
	if (command->count) {
		source->target = TARGET_COMMAND;
		options->description = op_strings_join(command, " ");
	} else if (!typed->pid) {
		source->target = TARGET_SYSTEM;
		options->description = typed->shared.cgroup
					       ? concat("--cgroup ", typed->shared.cgroup, NULL)
					       : xstrdup("--system-wide");
	} else {
		if (!op_parse_u64(typed->pid, 10, &pid) || !pid || pid > INT32_MAX)
			return op_fail(err, "--pid \"%s\": give the ID of one process", typed->pid);
		source->target = TARGET_PROCESS;
		source->pid = proc_tgid_of((pid_t)pid);
		if (source->pid < 0)
			return op_fail(err,
				       "process %s: there is no such process; check the ID with ps",
				       typed->pid);
		options->description = op_format("--pid %d", source->pid);
	}
	options->collector.command = options->description;
	return true;
}

static bool choose_events(struct operf_options *options, const struct typed *typed,
			  struct op_error *err)
{
	struct source_config *source = &options->collector.source;
	OP_CLEANUP(op_event_machine_free) struct op_event_machine machine = { 0 };
	op_event_specs specs = { 0 };
	uint64_t hz = 0;
	bool ok = !typed->frequency || op_frequency_parse(typed->frequency, &hz, err);

	vec_each(list, &typed->events)
		ok = ok && op_event_specs_parse(*list, true, &specs, err);
	ok = ok && op_source_parse(typed->source ?: "perf", &source->kind, err);
	if (source->kind == OP_SOURCE_AUTO && source->target != TARGET_SYSTEM)
		source->kind = OP_SOURCE_PERF;
	ok = ok && source_probe_machine(source->kind, &machine, err) &&
	     (!typed->preset ||
	      op_preset_expand(&machine, typed->preset, &specs, &options->held.notifier, err));
	options->has_preset = typed->preset;
	ok = ok &&
	     op_events_resolve(&machine, &specs, hz, &source->events, &options->held.notifier, err);
	vec_free(&specs);
	return ok;
}

static bool choose_vmlinux(struct operf_options *options, const char *path, struct op_error *err)
{
	options->vmlinux = path ? op_vmlinux_path(path, err) : NULL;
	options->collector.counter.kernel.vmlinux = options->vmlinux;
	return !path || options->vmlinux;
}

static bool choose_trace(struct operf_options *options, const char *list, struct op_error *err)
{
	static const struct cli_flag topics[] = {
		{ "debug", TRACE_PROCESSES | TRACE_KERNEL },
		{ "record", TRACE_PROCESSES },
		{ "convert", TRACE_SAMPLES },
		{ "misc", TRACE_KERNEL },
		{ "sfile", TRACE_FILES },
		{ "arcs", TRACE_SAMPLES },
		{ 0 },
	};

	return cli_parse_flags("--verbose", list, topics, &options->collector.counter.trace, err);
}

bool operf_options_parse(struct operf_options *options, int argc, char **argv, struct op_error *err)
{
	OP_CLEANUP(typed_free) struct typed typed = { 0 };

	cli_held_init(&options->held);
	if (!parse_words(options, &typed, argc, argv, err))
		return false;
	if (options->cli.answered)
		return true;
	if (typed.callgraph || typed.shared.stacks[1] || typed.shared.stacks[2])
		options->collector.counter.stacks.depth = OP_MAX_STACK_DEPTH;
	if (typed.lazy)
		op_notify(&options->held.notifier,
			  "--lazy-conversion has nothing to put off: samples "
			  "are counted as they arrive");
	return choose_target(options, &typed, err) &&
	       shared_options_apply(&typed.shared, &options->collector, err) &&
	       choose_events(options, &typed, err) &&

	       choose_vmlinux(options, typed.vmlinux, err) &&
	       choose_trace(options, typed.verbose, err);
}

void operf_options_free(struct operf_options *options)
{
	collector_config_free(&options->collector);
	cli_free(&options->cli);
	op_strings_free(&options->held.texts);
	free(options->vmlinux);
	free(options->description);
}
