/*
 * How opcontrol talks to oprofiled: a datagram each way, through a socket in the session directory.
 * The answer comes when the work is done. With datagrams, no client can make the daemon wait.
 */
#ifndef DAEMON_CONTROL_CHANNEL_H
#define DAEMON_CONTROL_CHANNEL_H

#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>

#include "libdb/session/directory.h"

#define CHANNEL_NAME "control"

/* One byte on the socket. */
enum channel_verb {
	CHANNEL_START = 's',
	CHANNEL_STOP = 't',
	CHANNEL_DUMP = 'd',
	CHANNEL_STATUS = '?', /* "running" or "paused", a space, and the source */
	CHANNEL_REOPEN = 'r', /* end the run, and begin one in whatever is "current" by then */
};

struct channel_request {
	enum channel_verb verb;
	uid_t uid;
	struct sockaddr_un sender;
	socklen_t sender_size;
};

/* A socket that does not block, or -1. */
int channel_listen(const struct db_dir *dir, struct op_error *err);

/* False if no request is waiting. */
bool channel_receive(int fd, struct channel_request *request);

/* `text` is the result, or the error. */
void channel_answer(int fd, const struct channel_request *request, bool ok, const char *text);

/* Waits for the answer, or until the daemon has gone. `answer` gets the result or the error. */
bool channel_ask(const char *session_dir, enum channel_verb verb, struct op_error *answer);

#endif
