/* oprofiled: the collector in the background, for the whole machine. */
#include <sys/wait.h>

#include "daemon/oprofiled/log.h"
#include "daemon/oprofiled/server.h"

/* It keeps nothing of its caller's: a pipe or a lock that it held on to would never be freed. */
static bool leave_caller(int *ready_fd, struct op_error *err)
{
	int kept = STDERR_FILENO + 1;

	if (dup2(*ready_fd, kept) < 0 || setsid() < 0 || chdir("/") ||
	    !freopen("/dev/null", "r", stdin))
		return op_fail_errno(err, "cannot detach");
	*ready_fd = kept;
	closefrom(kept + 1);
	return true;
}

static bool start(struct server *server, struct oprofiled_options *options, struct op_error *err)
{
	if (!server_open(server, options, err))
		return false;
	printf("Using 2.6+ OProfile kernel interface.\nUsing log file %s/samples/" LOG_NAME "\n",
	       options->session_dir);
	return log_open(server->dir, err);
}

static bool run_daemon(struct oprofiled_options *options, int ready_fd, struct op_error *err)
{
	OP_CLEANUP(server_close) struct server server = SERVER_INIT;

	if (!leave_caller(&ready_fd, err) || !start(&server, options, err))
		return false;
	log_event("started");
	op_write_all(ready_fd, "", 1);
	close(ready_fd);

	bool ok = server_run(&server, err);

	log_event("stopped");
	return ok;
}

/* The caller's process ends once the daemon is ready, or has failed and said why. */
static int detach(struct oprofiled_options *options)
{
	struct op_error err;
	int ready[2];
	pid_t pid = pipe(ready) ? -1 : fork();
	int status = 0;
	char byte;

	if (pid < 0)
		return cli_finish(op_fail_errno(&err, "cannot start the daemon"), &err);
	if (!pid)
		return cli_finish(run_daemon(options, ready[1], &err), &err);
	close(ready[1]);
	if (read(ready[0], &byte, 1) == 1)
		return EXIT_SUCCESS;
	if (waitpid(pid, &status, 0) == pid && WIFSIGNALED(status))
		cli_say("the daemon was ended by signal %d while it started", WTERMSIG(status));
	return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	OP_CLEANUP(oprofiled_options_free) struct oprofiled_options options = { 0 };
	struct op_error err;
	bool parsed = oprofiled_options_parse(&options, argc, argv, &err);

	return parsed && !options.cli.answered ? detach(&options) : cli_finish(parsed, &err);
}
