#include "libop/base/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

int op_signals_catch(const int *signals, size_t count, sigset_t *usual_mask)
{
	sigset_t set;

	sigemptyset(&set);
	for (size_t i = 0; i < count; i++)
		sigaddset(&set, signals[i]);
	sigprocmask(SIG_BLOCK, &set, usual_mask);
	return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

int op_run(const op_strings *words, const posix_spawn_file_actions_t *actions)
{
	OP_AUTO_FREE char **arguments = xmemdup(words->items, words->count * sizeof(char *),
						(words->count + 1) * sizeof(char *));
	int status;
	pid_t pid;

	/* If it is ignored, as we may have inherited, the exit status is thrown away. */
	signal(SIGCHLD, SIG_DFL);
	fflush(stdout);
	errno = posix_spawnp(&pid, arguments[0], actions, NULL, arguments, environ);
	if (errno || waitpid(pid, &status, 0) != pid)
		return -1;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

char *op_beside_program(const char *name)
{
	OP_AUTO_FREE char *program = lrealpath("/proc/self/exe");

	return op_format("%.*s%s", (int)(lbasename(program) - program), program, name);
}

void op_raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

bool op_signal_is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}
