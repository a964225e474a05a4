#include "utils/opcontrol/options.h"

#include "daemon/control/verbose.h"
#include "libop/settings/recording.h"

struct words {
	bool actions[ACTION_SETUP + 1];
	const char *foreign;
	bool quick;
	bool timer;
};

static const char *const action_names[] = { "--init",	"--start-daemon", "--start",  "--dump",
					    "--stop",	"--shutdown",	  "--reset",  "--save",
					    "--deinit", "--list-events",  "--status", "--setup" };

static bool parse_words(struct opcontrol_options *options, struct words *words, int argc,
			char **argv, struct op_error *err)
{
	struct typed_settings *typed = &options->typed;
	bool *action = words->actions;
	/* clang-format off */
	const struct cli_option table[] = {
		{ "init", 0, NULL, "load and mount the driver", .flag = &action[ACTION_INIT] },
		{ "start-daemon", 0, NULL, "start the daemon, paused",
		  .flag = &action[ACTION_START_DAEMON] },
		{ "start", 's', NULL, "start the daemon, and sample", .flag = &action[ACTION_START] },
		{ "dump", 'd', NULL, "make all samples so far readable", .flag = &action[ACTION_DUMP] },
		{ "stop", 't', NULL, "pause sampling", .flag = &action[ACTION_STOP] },
		{ "shutdown", 'h', NULL, "stop, and end the daemon", .flag = &action[ACTION_SHUTDOWN] },
		{ "reset", 0, NULL, "delete the current session", .flag = &action[ACTION_RESET] },
		{ "save", 0, "NAME", "rename the current session", .value = &options->save_name },
		{ "deinit", 0, NULL, "shut down, and undo --init", .flag = &action[ACTION_DEINIT] },
		{ "list-events", 'l', NULL, "list the events", .flag = &action[ACTION_LIST_EVENTS] },
		{ "status", 0, NULL, "show the daemon and the settings", .flag = &action[ACTION_STATUS] },
		{ "setup", 0, NULL, "only save the settings", .flag = &action[ACTION_SETUP] },
		{ "event", 'e', "SPEC", "sample NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], or default",
		  .values = &typed->events },
		{ "preset", 0, "NAME", "the events for ipc, memory, branch or faults", .value = &typed->preset },
		{ "quick", 0, NULL, "start a new daemon, paused, with the default event", .flag = &words->quick },
		{ "timer", 0, NULL, "the same with the timer", .flag = &words->timer },
		{ "frequency", 'F', "HZ", "samples a second and CPU (0: the default, 997)",
		  .value = &typed->frequency },
		{ "source", 0, "NAME", "auto (the driver if it loads), driver or perf",
		  .value = &typed->source },
		{ "separate", 'p', "LIST", "keep apart: none, lib, kernel, thread, cpu, cgroup or all",
		  .value = &typed->separate },
		{ "callgraph", 'c', "DEPTH", "record this many callers (0: none)",
		  .value = &typed->shared.stacks[0] },
		{ "image", 'i', "PATHS", "count only these binaries, or all", .value = &typed->images },
		{ "vmlinux", 0, "FILE", "the running kernel's ELF file (default " OP_KALLSYMS ")",
		  .value = &typed->vmlinux },
		{ "no-vmlinux", 0, NULL, "count the kernel as one row", .flag = &typed->no_vmlinux },
		{ "kernel-range", 'r', "START,END", "where the kernel's code is, in hex",
		  .value = &typed->kernel_range },
		{ "session-dir", 0, "DIR", "where to keep profiles (default " OP_SESSION_DIR ")",
		  .value = &typed->session_dir },
		{ "buffer-size", 0, "WORDS", "the buffers of all CPUs together",
		  .value = &typed->buffers[0] },
		{ "buffer-watershed", 0, "WORDS", "drain when this much is left",
		  .value = &typed->buffers[1] },
		{ "cpu-buffer-size", 0, "SAMPLES", "the least for one CPU",
		  .value = &typed->buffers[2] },
		{ "verbose", 'V', "LIST", "log sfile, arcs, samples, module, misc, ext or all",
		  .value = &options->verbose, .implicit = "all" },
		{ "verbose-log", 0, "LIST", "the same", .value = &options->verbose },
		{ "xen", 0, "FILE", .value = &words->foreign },
		{ "active-domains", 0, "LIST", .value = &words->foreign },
		{ "s390hwsampbufsize", 0, "N", .value = &words->foreign },
		{ 0 },
	};
	/* clang-format on */

	options->cli.synopsis = "[SETTING...] [ACTION]";
	return cli_parse(
		&options->cli,
		(const struct cli_option *[]){ table, shared_options_table(&typed->shared), NULL },
		argc, argv, err);
}

static bool choose_action(struct opcontrol_options *options, struct words *words,
			  struct op_error *err)
{
	words->actions[ACTION_SAVE] = options->save_name;
	options->action = ACTION_SETUP;
	for (enum action action = 0; action < ACTION_SETUP; action++) {
		if (words->actions[action] && options->action != ACTION_SETUP)
			return op_fail(err, "%s and %s are two actions; give one to each call",
				       action_names[options->action], action_names[action]);
		if (words->actions[action])
			options->action = action;
	}
	return true;
}

static bool take_android_options(struct opcontrol_options *options, const struct words *words,
				 struct op_error *err)
{
	if (!words->quick && !words->timer)
		return true;
	if (words->timer && (words->quick || options->typed.events.count || options->typed.preset))
		return op_fail(
			err, "--timer is the only event; leave out --quick, --event and --preset");
	vec_push(&options->typed.events, xstrdup(words->timer ? OP_TIMER_NAME : "default"));
	options->replaces_daemon = true;
	if (options->action == ACTION_SETUP || options->action == ACTION_INIT)
		options->action = ACTION_START_DAEMON;
	return true;
}

static bool has_recording_settings(const struct typed_settings *typed)
{
	return typed->events.count || typed->preset || typed->frequency || typed->source ||
	       shared_options_are_given(&typed->shared) || typed->separate || typed->images ||
	       typed->vmlinux || typed->no_vmlinux || typed->kernel_range || typed->buffers[0] ||
	       typed->buffers[1] || typed->buffers[2];
}

/* With the other actions, --session-dir says which directory is meant, and is not saved. */
static bool check_combination(struct opcontrol_options *options, struct op_error *err)
{
	bool starts = options->action == ACTION_START || options->action == ACTION_START_DAEMON;
	bool takes_settings =
		starts || options->action == ACTION_SETUP || options->action == ACTION_INIT;
	unsigned int topics;

	if (!takes_settings && has_recording_settings(&options->typed))
		return op_fail(
			err,
			"%s takes no settings; give them to a call of their own, or to --start",
			action_names[options->action]);
	if (!starts && options->verbose)
		return op_fail(
			err, "--verbose is for the daemon; give it with --start or --start-daemon");
	options->changes_settings = takes_settings && (has_recording_settings(&options->typed) ||
						       options->typed.session_dir);
	return daemon_verbose_parse(options->verbose, &topics, err);
}

bool opcontrol_options_parse(struct opcontrol_options *options, int argc, char **argv,
			     struct op_error *err)
{
	struct words words = { 0 };

	options->cli.help_without_arguments = true;
	if (!parse_words(options, &words, argc, argv, err))
		return false;
	if (options->cli.answered)
		return true;
	if (options->cli.operands.count)
		return op_fail(err, "\"%s\" is no option; to profile one command, use operf",
			       options->cli.operands.items[0]);
	if (words.foreign)
		return op_fail(err, "--xen, --active-domains and --s390hwsampbufsize are not "
				    "supported; leave them out");
	return choose_action(options, &words, err) && take_android_options(options, &words, err) &&
	       check_combination(options, err);
}

void opcontrol_options_free(struct opcontrol_options *options)
{
	op_strings_free(&options->typed.events);
	cli_free(&options->cli);
}
