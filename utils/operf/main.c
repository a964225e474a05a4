/* operf: the collector in the foreground, for one command, one process or the whole machine. */
#include <errno.h>
#include <sys/pidfd.h>
#include <sys/signalfd.h>

#include "libdb/session/store.h"
#include "libop/base/clock.h"
#include "libop/base/process.h"
#include "libop/settings/paths.h"
#include "utils/operf/summary.h"

#define EXIT_RECORDING_FAILED 2

/* For the traced tasks to be given a signal that stops the whole job. */
#define STOP_DELAY_NS (200 * OP_NS_PER_MS)

struct operf {
	struct operf_options options;
	struct command command;
	struct db_dir *dir;
	struct collector *collector;
	int signal_fd;
	int process_fd;	    /* readable once the process that we attached to has ended */
	bool interrupted;   /* by Ctrl-C */
	uint64_t stop_time; /* 0: none is set */
};

static void remove_own_cgroup(const struct operf *operf)
{
	if (operf->options.short_tasks && operf->options.collector.source.cgroup)
		op_cgroup_remove(operf->options.collector.source.cgroup);
}

static void operf_free(struct operf *operf)
{
	command_free(&operf->command);
	collector_close(operf->collector);
	remove_own_cgroup(operf);
	db_dir_close(operf->dir);
	op_close_at(&operf->signal_fd);
	op_close_at(&operf->process_fd);
	operf_options_free(&operf->options);
}

static bool catch_signals(struct operf *operf, sigset_t *usual_mask, struct op_error *err)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGCHLD, SIGPIPE, SIGXFSZ };

	operf->signal_fd = op_signals_catch(caught, ARRAY_SIZE(caught), usual_mask);
	return operf->signal_fd >= 0 || op_fail_errno(err, "signalfd");
}

static void mask_stop_signals(int how)
{
	sigset_t stops;

	sigemptyset(&stops);
	sigaddset(&stops, SIGTSTP);
	sigaddset(&stops, SIGTTIN);
	sigaddset(&stops, SIGTTOU);
	sigprocmask(how, &stops, NULL);
}

/*
 * A traced task gets its signals through us, so Ctrl-Z must stop us last. Our own signal waits in
 * the kernel, where a SIGCONT cancels it.
 */
static void stop_late(struct operf *operf)
{
	sigset_t pending;

	sigpending(&pending);
	if (!sigismember(&pending, SIGTSTP) && !sigismember(&pending, SIGTTIN) &&
	    !sigismember(&pending, SIGTTOU)) {
		operf->stop_time = 0;
	} else if (!operf->stop_time) {
		operf->stop_time = op_monotonic_ns() + STOP_DELAY_NS;
	} else if (op_monotonic_ns() > operf->stop_time) {
		operf->stop_time = 0;
		mask_stop_signals(SIG_UNBLOCK);
		mask_stop_signals(SIG_BLOCK);
	}
}

static bool open_target(struct operf *operf, struct op_error *err)
{
	struct source_config *source = &operf->options.collector.source;
	sigset_t usual_mask;

	if (!catch_signals(operf, &usual_mask, err))
		return false;
	if (source->target == TARGET_COMMAND) {
		if (!command_fork(&operf->command, &operf->options.cli.operands, &usual_mask, err))
			return false;
		source->pid = operf->command.pid;
		if (source->kind == OP_SOURCE_PTRACE)
			mask_stop_signals(SIG_BLOCK);
		if (operf->options.short_tasks &&
		    !(source->cgroup = op_cgroup_make_for(source->pid, err)))
			return false;
	} else if (source->target == TARGET_PROCESS) {
		operf->process_fd = pidfd_open(source->pid, 0);
	}
	operf->collector =
		collector_open(&operf->options.collector, &operf->options.held.notifier, err);
	return operf->collector;
}

static bool start(struct operf *operf, struct op_error *err)
{
	if (!open_target(operf, err))
		return false;
	operf->dir = db_dir_open(operf->options.session_dir ?: OP_LOCAL_SESSION_DIR, err);
	if (!operf->dir || !db_dir_claim(operf->dir, err))
		return false;
	/* Before the rotation, which a command that cannot run must not cause. The rings fill
	 * meanwhile. */
	if (operf->command.name && !command_release(&operf->command, err))
		return false;
	cli_held_release(&operf->options.held);
	if (!(operf->options.append || db_dir_rotate(operf->dir, err)) ||
	    !collector_begin_run(operf->collector, operf->dir, err) ||
	    !collector_enable(operf->collector, true, err))
		return false;
	if (!operf->command.name) {
		printf("operf: Press Ctl-c or 'kill -SIGINT %d' to stop profiling\n", getpid());
		fflush(stdout);
	}
	cli_say("Profiler started");
	return true;
}

/* Returns whether to stop at once. With a command, we stop when it does. */
static bool handle_signal(struct operf *operf, const struct signalfd_siginfo *info)
{
	int number = (int)info->ssi_signo;

	if (number == SIGCHLD)
		return operf->command.pid && command_reap(&operf->command);
	if (number == SIGPIPE || number == SIGXFSZ ||
	    (number == SIGHUP && op_signal_is_ignored(number)))
		return false;
	if (!operf->command.pid)
		return true;
	command_pass_signal(&operf->command, info);
	operf->interrupted |= info->ssi_code == SI_KERNEL && number == SIGINT;
	return false;
}

static void collect(struct operf *operf)
{
	struct pollfd fds[] = { { operf->signal_fd, POLLIN, 0 }, { operf->process_fd, POLLIN, 0 } };
	bool live = !operf->command.name && tcgetpgrp(STDERR_FILENO) == getpgrp();
	struct signalfd_siginfo info;

	for (bool done = false; !done;) {
		collector_step(operf->collector, fds, ARRAY_SIZE(fds));
		done = fds[1].revents;
		while (fds[0].revents &&
		       read(operf->signal_fd, &info, sizeof(info)) == sizeof(info))
			done |= handle_signal(operf, &info);
		command_enforce(&operf->command);
		if (operf->options.collector.source.kind == OP_SOURCE_PTRACE)
			stop_late(operf);
		if (live)
			summary_show_progress(collector_run(operf->collector));
	}
	if (live)
		summary_clear_progress();
}

/* A shell ends its loop or script only if Ctrl-C killed the program that it was waiting for. */
static void die_of_interrupt(void)
{
	sigset_t interrupt;

	sigemptyset(&interrupt);
	sigaddset(&interrupt, SIGINT);
	sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
	raise(SIGINT);
}

int main(int argc, char **argv)
{
	OP_CLEANUP(operf_free) struct operf operf = { .signal_fd = -1, .process_fd = -1 };
	struct op_error err;
	bool parsed = operf_options_parse(&operf.options, argc, argv, &err);

	if (!parsed || operf.options.cli.answered)
		return cli_finish(parsed, &err);
	if (!start(&operf, &err))
		return cli_finish(false, &err);
	collect(&operf);
	if (!collector_enable(operf.collector, false, &err) ||
	    !collector_end_run(operf.collector, &err)) {
		cli_say("%s", err.text);
		return EXIT_RECORDING_FAILED;
	}
	if (!db_dir_purge(operf.dir, &err))
		cli_say("warning: %s", err.text);
	db_store_prune(operf.dir);
	summary_print(operf.collector, &operf.options, &operf.command);
	if (operf.interrupted && operf.command.signal == SIGINT) {
		remove_own_cgroup(&operf);
		die_of_interrupt();
	}
	return operf.command.exit_status;
}
