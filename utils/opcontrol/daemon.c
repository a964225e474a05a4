#include "utils/opcontrol/daemon.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/pidfd.h>

#include "daemon/control/lock.h"
#include "libcli/cli.h"
#include "libop/base/file.h"
#include "libop/base/process.h"

#define GRACE_MS 15000

static char *events_argument(const op_event_specs *events)
{
	char *argument = xstrdup("--events=");

	for (size_t i = 0; i < events->count; i++) {
		const struct op_event_spec *spec = &events->items[i];
		OP_AUTO_FREE char *item =
			op_format("%s:0:%zu:%" PRIu64 ":%s:%d:%d,", spec->name, i, spec->count,
				  spec->mask, spec->kernel, spec->user);

		argument = reconcat(argument, argument, item, NULL);
	}
	return argument;
}

static void add_number(op_strings *words, const char *option, uint64_t number)
{
	if (number)
		vec_push(words, op_format("--%s=%" PRIu64, option, number));
}

static void add_text(op_strings *words, const char *option, const char *text)
{
	if (text && *text)
		vec_push(words, op_format("--%s=%s", option, text));
}

static void add_kernel(op_strings *words, const struct op_daemonrc *settings)
{
	const struct op_kernel_range *range = &settings->kernel_range;

	if (settings->vmlinux && !strcmp(settings->vmlinux, OP_NO_VMLINUX))
		vec_push(words, xstrdup("--no-vmlinux"));
	else
		add_text(words, "vmlinux", settings->vmlinux);
	if (range->end)
		vec_push(words, op_format("--kernel-range=%" PRIx64 ",%" PRIx64, range->start,
					  range->end));
}

static void list_arguments(op_strings *words, const struct op_daemonrc *settings)
{
	OP_AUTO_FREE char *images = op_list_join(&settings->images);

	add_text(words, "session-dir", op_daemonrc_session_dir(settings));
	if (settings->events.count)
		vec_push(words, events_argument(&settings->events));
	add_text(words, "source", op_source_name(settings->source));
	add_number(words, "callgraph", settings->stacks.depth);
	add_text(words, "unwind", op_unwind_name(settings->stacks.unwind));
	add_number(words, "stack-size", settings->stacks.copy_bytes);
	add_number(words, "frequency", settings->frequency);
	add_number(words, "separate-lib", settings->separation.library);
	add_number(words, "separate-kernel", settings->separation.kernel);
	add_number(words, "separate-thread", settings->separation.thread);
	add_number(words, "separate-cpu", settings->separation.cpu);
	add_number(words, "separate-cgroup", settings->separation.cgroup);
	add_number(words, "timeline", settings->timeline.slice_seconds);
	if (settings->timeline.keep_seconds)
		vec_push(words, op_format("--keep=%" PRIu64 "s", settings->timeline.keep_seconds));
	add_number(words, "max-size", settings->timeline.max_bytes);
	add_text(words, "cgroup", settings->cgroup);
	add_text(words, "group", settings->group);
	add_kernel(words, settings);
	add_text(words, "image", images);
	add_number(words, "buffer-size", settings->buffers.total_words);
	add_number(words, "buffer-watershed", settings->buffers.watershed_words);
	add_number(words, "cpu-buffer-size", settings->buffers.cpu_samples);
}

bool daemon_launch(const struct op_daemonrc *settings, const char *verbose, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings words = { 0 };
	const char *session_dir = op_daemonrc_session_dir(settings);

	if (!op_make_dirs(session_dir, 0755))
		return op_fail(err, "cannot make %s: %s; choose another place with --session-dir",
			       session_dir, strerror(errno));
	vec_push(&words, op_beside_program("oprofiled"));
	list_arguments(&words, settings);
	add_text(&words, "verbose", verbose);

	int status = op_run(&words, NULL);

	if (status < 0)
		return op_fail(err, "cannot run %s: %s; install it beside opcontrol",
			       words.items[0], strerror(errno));
	return !status || op_fail(err, "%s", "");
}

static bool signal_and_wait(int process_fd, int number)
{
	return (pidfd_send_signal(process_fd, number, NULL, 0) && errno == ESRCH) ||
	       poll(&(struct pollfd){ process_fd, POLLIN, 0 }, 1, GRACE_MS) == 1;
}

bool daemon_end(const char *session_dir, pid_t pid, struct op_error *err)
{
	OP_AUTO_CLOSE int process_fd = pidfd_open(pid, 0);

	if (pid < 0)
		return op_fail(
			err,
			"the daemon of %s is in another PID namespace; shut it down from there",
			session_dir);
	/* After the pidfd_open: by now the number could be another process's. */
	if (daemon_lock_holder(session_dir) != pid)
		return true;
	if (process_fd < 0)
		return op_fail_errno(err, "cannot end the daemon, process %d", pid);
	if (signal_and_wait(process_fd, SIGTERM))
		return true;
	cli_say("the daemon did not end in %d s, and is killed; its last samples may be missing",
		GRACE_MS / 1000);
	if (!signal_and_wait(process_fd, SIGKILL))
		return op_fail(err, "the daemon, process %d, cannot be killed; is its disk stuck?",
			       pid);
	daemon_lock_clear_stale(session_dir);
	return true;
}
