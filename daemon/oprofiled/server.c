#include "daemon/oprofiled/server.h"

#include <sys/signalfd.h>

#include "daemon/control/channel.h"
#include "daemon/control/lock.h"
#include "daemon/oprofiled/log.h"
#include "libdb/session/abi.h"
#include "libdb/session/store.h"
#include "libop/base/clock.h"
#include "libop/base/process.h"

#define SYNC_INTERVAL_NS (600 * OP_NS_PER_S)

static bool catch_signals(struct server *server, struct op_error *err)
{
	/* Old scripts send the two user signals at start and stop; they ask nothing of us. */
	static const int caught[] = { SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ };

	server->signal_fd = op_signals_catch(caught, ARRAY_SIZE(caught), NULL);
	return server->signal_fd >= 0 || op_fail_errno(err, "signalfd");
}

bool server_open(struct server *server, struct oprofiled_options *options, struct op_error *err)
{
	if (!catch_signals(server, err))
		return false;
	server->dir = db_dir_open(options->session_dir, err);
	if (!server->dir || !db_dir_claim(server->dir, err))
		return false;
	server->collector = collector_open(&options->collector, &cli_notifier, err);
	if (!server->collector || !db_abi_write(server->dir, err) ||
	    !collector_begin_run(server->collector, server->dir, err))
		return false;
	/* The lock comes last: whoever sees it can be answered. */
	server->channel_fd = channel_listen(server->dir, err);
	if (server->channel_fd >= 0)
		server->lock_fd = daemon_lock_take(server->dir, err);
	return server->lock_fd >= 0;
}

static bool owns_lock_file(const struct server *server)
{
	struct stat status;

	return server->lock_fd >= 0 && !fstat(server->lock_fd, &status) && status.st_nlink;
}

void server_close(struct server *server)
{
	collector_close(server->collector);
	op_close_at(&server->signal_fd);
	if (!server->dir)
		return;
	if (server->channel_fd >= 0)
		unlinkat(server->dir->fd, CHANNEL_NAME, 0);
	/* Before the lock file goes, so that whoever waits for that can claim the directory. */
	db_dir_release(server->dir);
	if (owns_lock_file(server))
		unlinkat(server->dir->fd, DAEMON_LOCK_NAME, 0);
	op_close_at(&server->channel_fd);
	op_close_at(&server->lock_fd);
	db_dir_close(server->dir);
}

static bool dump(struct server *server, struct op_error *err)
{
	return collector_dump(server->collector, err) &&
	       db_dir_put_text(server->dir, "complete_dump", "1\n", err);
}

/* With no run there is nowhere to put samples, so that failure ends the daemon. */
static bool reopen(struct server *server, struct op_error *err)
{
	struct op_error ignored;
	bool ended = collector_end_run(server->collector, err);

	log_open(server->dir, &ignored);
	log_statistics(collector_run(server->collector));
	db_store_prune(server->dir);
	if (collector_begin_run(server->collector, server->dir, err))
		return ended;
	server->quitting = true;
	return false;
}

/* `answer` gets the result, or the error. */
static bool obey(struct server *server, const struct channel_request *request,
		 struct op_error *answer)
{
	enum channel_verb verb = request->verb;

	if (request->uid && request->uid != geteuid() && verb != CHANNEL_DUMP &&
	    verb != CHANNEL_STATUS)
		return op_fail(answer, "only root may ask that of the daemon; use sudo");
	switch (verb) {
	case CHANNEL_START:
		return collector_enable(server->collector, true, answer);
	case CHANNEL_STOP:
		return collector_enable(server->collector, false, answer) && dump(server, answer);
	case CHANNEL_DUMP:
		return dump(server, answer);
	case CHANNEL_STATUS:
		op_error_set(answer, "%s %s",
			     collector_is_enabled(server->collector) ? "running" : "paused",
			     collector_run(server->collector)->source);
		return true;
	case CHANNEL_REOPEN:
		return reopen(server, answer);
	}
	return op_fail(answer,
		       "the daemon does not know that request; use the opcontrol of its release");
}

static void serve_request(struct server *server)
{
	struct channel_request request;
	struct op_error answer = { 0 };

	if (!channel_receive(server->channel_fd, &request))
		return;

	bool ok = obey(server, &request, &answer);

	if (!ok && !request.uid)
		cli_say("%s", answer.text);
	channel_answer(server->channel_fd, &request, ok, answer.text);
}

static void serve_signal(struct server *server)
{
	struct signalfd_siginfo info;
	struct op_error err;

	if (read(server->signal_fd, &info, sizeof(info)) != sizeof(info))
		return;
	if (info.ssi_signo == SIGTERM || info.ssi_signo == SIGINT)
		server->quitting = true;
	else if (info.ssi_signo == SIGHUP && !reopen(server, &err))
		cli_say("%s", err.text);
}

static void dump_if_due(struct server *server, uint64_t *last_sync)
{
	bool is_time = op_monotonic_ns() - *last_sync > SYNC_INTERVAL_NS;
	struct op_error err;

	if ((collector_take_dump_request(server->collector) || is_time) && !dump(server, &err))
		cli_say("%s", err.text);
	if (is_time) {
		log_statistics(collector_run(server->collector));
		*last_sync = op_monotonic_ns();
	}
}

bool server_run(struct server *server, struct op_error *err)
{
	struct pollfd fds[] = { { server->signal_fd, POLLIN, 0 },
				{ server->channel_fd, POLLIN, 0 } };
	uint64_t last_sync = op_monotonic_ns();

	while (!server->quitting) {
		collector_step(server->collector, fds, ARRAY_SIZE(fds));
		if (fds[0].revents)
			serve_signal(server);
		else if (fds[1].revents)
			serve_request(server);
		if (!server->quitting)
			dump_if_due(server, &last_sync);
		if (!owns_lock_file(server)) {
			cli_say("the lock file was deleted, so opcontrol cannot find this daemon; "
				"ending");
			server->quitting = true;
		}
	}

	bool written = collector_enable(server->collector, false, err) &&
		       collector_end_run(server->collector, err);

	log_statistics(collector_run(server->collector));
	return written;
}
