/* The running daemon: the collector, and what requests and signals ask of it. */
#ifndef DAEMON_OPROFILED_SERVER_H
#define DAEMON_OPROFILED_SERVER_H

#include "daemon/oprofiled/options.h"

struct server {
	struct db_dir *dir;
	struct collector *collector;
	int lock_fd;
	int channel_fd;
	int signal_fd;
	bool quitting;
};

#define SERVER_INIT                                              \
	{                                                        \
		.lock_fd = -1, .channel_fd = -1, .signal_fd = -1 \
	}

/* Leaves it paused, and ready for requests. The options must outlive it. */
bool server_open(struct server *server, struct oprofiled_options *options, struct op_error *err);

/* Returns when it is told to quit, with all samples written. */
bool server_run(struct server *server, struct op_error *err);

void server_close(struct server *server);

#endif
