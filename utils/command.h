/* The command that operf or ocount runs: forked first, and held before its exec until its events
 * are open. */
#ifndef OPERF_COMMAND_H
#define OPERF_COMMAND_H

#include <signal.h>
#include <sys/signalfd.h>

#include "libop/base/error.h"
#include "libop/base/text.h"

struct command {
	pid_t pid; /* 0: none, or it has been reaped */
	int channel_fd;
	const char *name;
	int exit_status; /* as a shell gives it */
	int signal;	 /* that ended it, or 0 */
	uint64_t cpu_ns; /* with that of the children it waited for */
	uint64_t user_ns;
	uint64_t kill_time; /* 0: none is set */
};

/* The child gets `signal_mask`. The words must outlive the command. */
bool command_fork(struct command *command, const op_strings *words, const sigset_t *signal_mask,
		  struct op_error *err);

/* Lets it exec, and returns once it has. */
bool command_release(struct command *command, struct op_error *err);

/* Whether it has ended; if so the results are filled in. */
bool command_reap(struct command *command);

/* Hands on a signal that asks us to end. Calls of the second kill a command that then takes too
 * long. */
void command_pass_signal(struct command *command, const struct signalfd_siginfo *info);
void command_enforce(const struct command *command);

/* The file that a name stands for, for the caller to free; or NULL. */
char *command_locate(const char *name);

/* Kills one that is still there, so that no failure of ours leaves an orphan. */
void command_free(struct command *command);

#endif
