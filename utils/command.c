#include "utils/command.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "libop/base/clock.h"
#include "libop/base/file.h"
#include "libop/base/process.h"

/* For the command to act on a signal that we passed on, before it is killed. */
#define GRACE_NS (3 * OP_NS_PER_S)

static bool is_runnable(const char *path)
{
	if (op_is_directory(path)) {
		errno = EISDIR;
		return false;
	}
	return !access(path, X_OK);
}

char *command_locate(const char *name)
{
	OP_AUTO_FREE char *directories = xstrdup(getenv("PATH") ?: "/bin:/usr/bin");

	if (strchr(name, '/'))
		return op_absolute_path(name);
	for (char *rest = directories, *directory; (directory = strsep(&rest, ":"));) {
		OP_AUTO_FREE char *path = concat(*directory ? directory : ".", "/", name, NULL);

		if (is_runnable(path))
			return xstrdup(path);
	}
	return NULL;
}

/* Checked ahead of the exec, so that a typing mistake does not rotate the sessions. */
static bool check_runnable(const char *name, struct op_error *err)
{
	if (strchr(name, '/'))
		return is_runnable(name) || op_fail(err,
						    "cannot run %s: %s; check the path and that it "
						    "is an executable file",
						    name, strerror(errno));
	OP_AUTO_FREE char *path = command_locate(name);

	if (path)
		return true;
	if (is_runnable(name))
		return op_fail(err, "cannot run %s: it is not in PATH; write ./%s for the one here",
			       name, name);
	return op_fail(err, "cannot run %s: it is not in PATH; check the name, or give its path",
		       name);
}

static _Noreturn void run_child(int channel_fd, const op_strings *words,
				const sigset_t *signal_mask)
{
	char **arguments = xmemdup(words->items, words->count * sizeof(char *),
				   (words->count + 1) * sizeof(char *));
	char go;

	sigprocmask(SIG_SETMASK, signal_mask, NULL);
	if (read(channel_fd, &go, 1) == 1) {
		execvp(arguments[0], arguments);
		op_write_all(channel_fd, &(int){ errno }, sizeof(int));
	}
	_exit(127);
}

bool command_fork(struct command *command, const op_strings *words, const sigset_t *signal_mask,
		  struct op_error *err)
{
	int channel[2];

	if (!check_runnable(words->items[0], err))
		return false;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel))
		return op_fail_errno(err, "socketpair");
	/* If it is ignored, as we may have inherited, the exit status is thrown away. */
	signal(SIGCHLD, SIG_DFL);

	pid_t pid = fork();

	if (!pid) {
		close(channel[0]);
		run_child(channel[1], words, signal_mask);
	}
	*command = (struct command){ .pid = OP_MAX(pid, 0),
				     .channel_fd = channel[0],
				     .name = words->items[0] };
	close(channel[1]);
	return pid > 0 || op_fail_errno(err, "cannot start %s", command->name);
}

bool command_release(struct command *command, struct op_error *err)
{
	int errnum;

	/* A successful exec closes the other end. */
	if (send(command->channel_fd, "", 1, MSG_NOSIGNAL) != 1 ||
	    read(command->channel_fd, &errnum, sizeof(errnum)) != sizeof(errnum))
		return true;
	return op_fail(err, "cannot run %s: %s%s", command->name, strerror(errnum),
		       errnum == ENOENT ? "; the interpreter or loader that it names is missing"
					: "");
}

static uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)time.tv_sec * OP_NS_PER_S + (uint64_t)time.tv_usec * 1000;
}

bool command_reap(struct command *command)
{
	siginfo_t info = { 0 };
	struct rusage usage;
	int status;

	/* If we trace it, a plain wait would also take its stops from the tracer. */
	if (waitid(P_PID, (id_t)command->pid, &info, WEXITED | WNOHANG | WNOWAIT) || !info.si_pid ||
	    info.si_code == CLD_TRAPPED ||
	    wait4(command->pid, &status, WNOHANG, &usage) != command->pid)
		return false;
	command->pid = 0;
	command->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	command->exit_status = command->signal ? 128 + command->signal : WEXITSTATUS(status);
	command->cpu_ns = timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
	command->user_ns = timeval_ns(usage.ru_utime);
	return true;
}

/*
 * What the terminal sent, the command has had too. A shell starts a background job with SIGINT
 * ignored, and ours inherited that.
 */
void command_pass_signal(struct command *command, const struct signalfd_siginfo *info)
{
	int number = (int)info->ssi_signo;

	if (info->ssi_code != SI_KERNEL)
		kill(command->pid, op_signal_is_ignored(number) ? SIGTERM : number);
	command->kill_time = command->kill_time ?: op_monotonic_ns() + GRACE_NS;
}

void command_enforce(const struct command *command)
{
	if (command->pid && command->kill_time && op_monotonic_ns() > command->kill_time)
		kill(command->pid, SIGKILL);
}

void command_free(struct command *command)
{
	if (command->name)
		op_close_at(&command->channel_fd);
	if (command->pid) {
		kill(command->pid, SIGKILL);
		waitpid(command->pid, NULL, 0);
	}
}
