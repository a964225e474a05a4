/* opcontrol: keeps the settings, and starts, stops and ends oprofiled by them. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>

#include "daemon/control/channel.h"
#include "libop/base/process.h"
#include "libop/events/access.h"
#include "libop/events/resolve.h"
#include "utils/opcontrol/daemon.h"
#include "utils/opcontrol/driver.h"
#include "utils/opcontrol/sessions.h"
#include "utils/opcontrol/settings.h"
#include "utils/opcontrol/state.h"

#define NOT_RUNNING "Daemon not running"

static bool ask(const struct state *state, enum channel_verb verb, struct op_error *err)
{
	return channel_ask(state_session_dir(state), verb, err);
}

/* Either source gets its mappings from perf_events. */
static bool check_perf_events(struct op_error *err)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = 1 };
	OP_AUTO_CLOSE int fd = op_perf_open(&attr, -1, sched_getcpu());

	if (fd < 0)
		op_perf_explain(errno, "for mappings", -1, err);
	return fd >= 0;
}

static bool init(enum op_source_kind source, struct op_error *err)
{
	if (!check_perf_events(err))
		return false;
	if (source == OP_SOURCE_PERF || driver_load(err))
		return true;
	if (source == OP_SOURCE_DRIVER)
		return op_fail(err,
			       "cannot load the driver (%s); install it with \"make "
			       "install-module\", or use --source=perf",
			       err->text);
	cli_say("cannot load the driver (%s); using perf_events", err->text);
	return true;
}

static bool announce_default_event(const struct op_daemonrc *settings, struct op_error *err)
{
	op_events events = { 0 };
	bool resolved = settings_resolve_events(settings, &events, err);

	if (resolved && !settings->events.count) {
		OP_AUTO_FREE char *spec = op_event_format(events.items);

		printf("Using default event: %s\n", spec);
	}
	vec_free(&events);
	return resolved;
}

static bool start_daemon(const struct state *state, const char *verbose, struct op_error *err)
{
	if (state->daemon && verbose)
		cli_say("the daemon is running, so --verbose has no effect; use --shutdown first");
	if (state->daemon)
		return true;
	if (!init(state->settings.source, err) || !announce_default_event(&state->settings, err) ||
	    !daemon_launch(&state->settings, verbose, err))
		return false;
	puts("Daemon started.");
	return true;
}

static bool start(const struct state *state, const char *verbose, struct op_error *err)
{
	if (!start_daemon(state, verbose, err) || !ask(state, CHANNEL_START, err))
		return false;
	puts("Profiler running.");
	return true;
}

static bool dump(const struct state *state, struct op_error *err)
{
	if (!state->daemon)
		return op_fail(err, "no daemon is running for %s; start one with opcontrol --start",
			       state_session_dir(state));
	return ask(state, CHANNEL_DUMP, err);
}

static bool stop(const struct state *state, struct op_error *err)
{
	if (!state->daemon) {
		fputs(NOT_RUNNING "\n", stderr);
		return true;
	}
	puts("Stopping profiling.");
	return ask(state, CHANNEL_STOP, err);
}

/* A daemon that cannot write, or does not answer, is ended all the same. */
static bool shut_down(const struct state *state, struct op_error *err)
{
	bool stopped = stop(state, err);

	if (!state->daemon)
		return stopped;
	puts("Killing daemon.");
	return daemon_end(state_session_dir(state), state->daemon, err) && stopped;
}

static bool show_status(const struct state *state, struct op_error *answer)
{
	if (state->daemon && !ask(state, CHANNEL_STATUS, answer))
		return false;

	char *in_use = state->daemon ? answer->text : NULL;

	if (state->daemon)
		printf("Daemon %s: pid %d\n", strsep(&in_use, " "), state->daemon);
	else
		puts(NOT_RUNNING);
	settings_print(&state->settings);
	printf("Source: %s\n", in_use ?: op_source_name(state->settings.source));
	if (state_has_pending_change(state))
		cli_say("other settings are waiting in %s, for after opcontrol --shutdown",
			state->pending_path);
	return true;
}

static bool list_events(struct op_error *err)
{
	OP_AUTO_FREE char *ophelp = op_beside_program("ophelp");

	execl(ophelp, "ophelp", NULL);
	return op_fail(err, "cannot run %s: %s; install it beside opcontrol", ophelp,
		       strerror(errno));
}

static bool act(const struct state *state, const struct opcontrol_options *options,
		struct op_error *err)
{
	switch (options->action) {
	case ACTION_INIT:
		return init(state->settings.source, err);
	case ACTION_START_DAEMON:
		return start_daemon(state, options->verbose, err);
	case ACTION_START:
		return start(state, options->verbose, err);
	case ACTION_DUMP:
		return dump(state, err);
	case ACTION_STOP:
		return stop(state, err);
	case ACTION_SHUTDOWN:
		return shut_down(state, err);
	case ACTION_RESET:
		return sessions_reset(state, err);
	case ACTION_SAVE:
		return sessions_save(state, options->save_name, err);
	case ACTION_DEINIT:
		return (!state->daemon || shut_down(state, err)) && driver_unload(err);
	case ACTION_STATUS:
		return show_status(state, err);
	default:
		return true;
	}
}

/* The new settings are checked first, so that a mistake leaves the old daemon running. */
static bool replace_daemon(struct state *state, const struct opcontrol_options *options,
			   struct op_error *err)
{
	OP_CLEANUP(op_daemonrc_free)
	struct op_daemonrc trial = { .source = state->settings.source };

	if (!options->replaces_daemon || !state->daemon)
		return true;
	if (!settings_apply(&trial, &options->typed, err) || !shut_down(state, err))
		return false;
	state_close(state);
	return state_open(state, NULL, err);
}

static bool run(const struct opcontrol_options *options, struct op_error *err)
{
	OP_CLEANUP(state_close) struct state state = { .turn_fd = -1 };

	if (options->action == ACTION_LIST_EVENTS)
		return list_events(err);
	if (geteuid() && options->action != ACTION_DUMP)
		return op_fail(err, "only root can control the system-wide profiler; use sudo, or "
				    "profile a command of your own with operf");
	if (options->typed.session_dir && !*options->typed.session_dir)
		return op_fail(err, "--session-dir is empty; give a directory");
	return state_open(&state, options->changes_settings ? NULL : options->typed.session_dir,
			  err) &&
	       replace_daemon(&state, options, err) &&
	       (!options->changes_settings || state_change(&state, &options->typed, err)) &&
	       act(&state, options, err);
}

int main(int argc, char **argv)
{
	OP_CLEANUP(opcontrol_options_free) struct opcontrol_options options = { 0 };
	struct op_error err;

	/* So that our lines and the daemon's keep their order in a pipe. */
	setvbuf(stdout, NULL, _IOLBF, 0);

	bool ok = opcontrol_options_parse(&options, argc, argv, &err) &&
		  (options.cli.answered || run(&options, &err));

	return cli_finish(ok, &err);
}
