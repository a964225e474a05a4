/* ocount: exact counts of events, for a command, tasks or CPUs. */
#include <inttypes.h>
#include <poll.h>
#include <sys/signalfd.h>

#include "daemon/source/proc_scan.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"
#include "libop/base/process.h"
#include "utils/command.h"
#include "utils/ocount/counters.h"
#include "utils/ocount/output.h"

/* How often to look whether the tasks are still there. */
#define LOOK_MS 100

struct ocount {
	struct ocount_options options;
	struct command command;
	open_counters counters;
	FILE *output;
	int signal_fd;
	uint64_t started;
};

static void ocount_free(struct ocount *count)
{
	command_free(&count->command);
	counters_close(&count->counters);
	op_close_at(&count->signal_fd);
	ocount_options_free(&count->options);
}

static bool start(struct ocount *count, struct op_error *err)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGCHLD };
	struct ocount_options *options = &count->options;
	bool has_command = options->target == COUNT_COMMAND;
	sigset_t usual_mask;

	count->signal_fd = op_signals_catch(caught, ARRAY_SIZE(caught), &usual_mask);
	if ((has_command &&
	     !command_fork(&count->command, &options->cli.operands, &usual_mask, err)) ||
	    !counters_open(&count->counters, options, count->command.pid, err))
		return false;
	count->output = options->output_file ? fopen(options->output_file, "we") : stdout;
	if (!count->output)
		return op_fail_errno(err, "cannot write %s", options->output_file);
	cli_held_release(&options->held);
	vec_each(event, &options->events) {
		if (options->is_verbose)
			cli_say("%s: type %u, config %#" PRIx64 ", config1 %#" PRIx64, event->name,
				event->type, event->config, event->config1);
	}
	if (!has_command)
		cli_say("Press Ctl-c or 'kill -SIGINT %d' to stop counting", getpid());
	count->started = op_monotonic_ns();
	return !has_command || command_release(&count->command, err);
}

static void show(struct ocount *count)
{
	count_rows rows = { 0 };

	counters_read(&count->counters, count->options.separates, &rows);
	output_block(count->output, &count->options, &rows, op_monotonic_ns() - count->started);
	vec_free(&rows);
}

/* A zombie has ended, though its parent may be waiting for us before it reaps it. */
static bool is_running(pid_t tid)
{
	OP_AUTO_FREE char *path = op_format("/proc/%d/stat", tid);
	OP_AUTO_FREE char *stat = op_read_text(path);

	return stat && *proc_stat_field(stat, PROC_STAT_STATE) != 'Z';
}

static bool has_threads_left(pid_t tgid)
{
	pid_list threads = { 0 };

	proc_list_threads(tgid, &threads);

	bool has_others = threads.count > 1;

	vec_free(&threads);
	return has_others;
}

static bool have_tasks_gone(const struct ocount_options *options)
{
	if (options->target != COUNT_PROCESSES && options->target != COUNT_THREADS)
		return false;
	vec_each(id, &options->ids) {
		if (is_running(*id) ||
		    (options->target == COUNT_PROCESSES && has_threads_left(*id)))
			return false;
	}
	return true;
}

/* Returns whether it is time to stop. */
static bool wait_until(struct ocount *count, uint64_t deadline)
{
	struct signalfd_siginfo info;

	for (uint64_t now; (now = op_monotonic_ns()) < deadline;) {
		poll(&(struct pollfd){ count->signal_fd, POLLIN, 0 }, 1,
		     (int)OP_MIN((deadline - now) / OP_NS_PER_MS + 1, LOOK_MS));
		while (read(count->signal_fd, &info, sizeof(info)) == sizeof(info)) {
			if (info.ssi_signo != SIGCHLD && !count->command.pid)
				return true;
			if (info.ssi_signo != SIGCHLD)
				command_pass_signal(&count->command, &info);
		}
		if (count->command.pid ? command_reap(&count->command)
				       : have_tasks_gone(&count->options))
			return true;
		command_enforce(&count->command);
	}
	return false;
}

static void count_to_the_end(struct ocount *count)
{
	const struct ocount_options *options = &count->options;

	for (uint64_t block = 1;; block++) {
		bool is_over =
			wait_until(count, options->interval_ms
						  ? count->started + block * options->interval_ms *
									     OP_NS_PER_MS
						  : UINT64_MAX);

		show(count);
		if (is_over || block == options->intervals ||
		    (ferror(count->output) && !count->command.pid))
			return;
	}
}

int main(int argc, char **argv)
{
	OP_CLEANUP(ocount_free) struct ocount count = { .signal_fd = -1 };
	struct op_error err;
	bool ok = ocount_options_parse(&count.options, argc, argv, &err);

	if (!ok || count.options.cli.answered)
		return cli_finish(ok, &err);
	ok = start(&count, &err);
	if (ok)
		count_to_the_end(&count);
	if (count.output && count.output != stdout && (ferror(count.output) | fclose(count.output)))
		ok = op_fail_errno(&err, "cannot write %s", count.options.output_file);
	return cli_finish(ok, &err) ?: count.command.exit_status;
}
