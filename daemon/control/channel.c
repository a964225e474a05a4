#include "daemon/control/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "daemon/control/lock.h"
#include "libop/base/clock.h"
#include "libop/base/memory.h"
#include "libop/base/text.h"

#define SUCCESS '+'
#define FAILURE '-'

#define LIVENESS_CHECK_MS 100
#define PATIENCE_S 120

/* Through the descriptor, since a socket's path can have only 107 bytes. */
static struct sockaddr_un address_in(int dir_fd)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path, sizeof(address.sun_path), "/proc/self/fd/%d/" CHANNEL_NAME,
		 dir_fd);
	return address;
}

/* With credentials on, an unbound socket also gets an address of its own when it first sends. */
static int open_socket(void)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

	if (fd >= 0)
		setsockopt(fd, SOL_SOCKET, SO_PASSCRED, &(int){ 1 }, sizeof(int));
	return fd;
}

int channel_listen(const struct db_dir *dir, struct op_error *err)
{
	struct sockaddr_un address = address_in(dir->fd);
	OP_AUTO_CLOSE int fd = open_socket();

	unlinkat(dir->fd, CHANNEL_NAME, 0);

	/* Anyone may ask for a dump. A chmod afterwards could follow a planted link. */
	mode_t usual = umask(0111);
	bool bound = fd >= 0 && !bind(fd, (struct sockaddr *)&address, sizeof(address));

	umask(usual);
	if (bound)
		return op_take_fd(&fd);
	op_error_set_errno(err, "cannot make the socket %s/" CHANNEL_NAME, dir->path);
	return -1;
}

bool channel_receive(int fd, struct channel_request *request)
{
	/* Room for the credentials alone, so that descriptors sent to us are dropped. */
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct ucred))];
	struct ucred sender = { .uid = (uid_t)-1 };
	char verb = 0;
	struct msghdr message = { .msg_name = &request->sender,
				  .msg_namelen = sizeof(request->sender),
				  .msg_iov = &(struct iovec){ &verb, 1 },
				  .msg_iovlen = 1,
				  .msg_control = control,
				  .msg_controllen = sizeof(control) };

	if (recvmsg(fd, &message, 0) < 0)
		return false;

	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);

	if (header && header->cmsg_type == SCM_CREDENTIALS)
		memcpy(&sender, CMSG_DATA(header), sizeof(sender));
	request->verb = (enum channel_verb)verb;
	request->uid = sender.uid;
	request->sender_size = message.msg_namelen;
	return true;
}

void channel_answer(int fd, const struct channel_request *request, bool ok, const char *text)
{
	OP_AUTO_FREE char *answer = op_format("%c%s", ok ? SUCCESS : FAILURE, text);

	sendto(fd, answer, strlen(answer), MSG_NOSIGNAL, (const struct sockaddr *)&request->sender,
	       request->sender_size);
}

static bool wait_for(int fd, short events, const char *session_dir, struct op_error *err)
{
	uint64_t deadline = op_monotonic_ns() + PATIENCE_S * OP_NS_PER_S;

	for (bool alive = true;
	     poll(&(struct pollfd){ fd, events, 0 }, 1, LIVENESS_CHECK_MS) <= 0;) {
		/* One more look after it has gone: it may have answered just before. */
		if (!alive)
			return op_fail(
				err,
				"the daemon ended without an answer; see %s/samples/oprofiled.log",
				session_dir);
		if (op_monotonic_ns() > deadline)
			return op_fail(err,
				       "the daemon of %s has not answered in %d s; opcontrol "
				       "--shutdown ends it",
				       session_dir, PATIENCE_S);
		alive = daemon_lock_holder(session_dir);
	}
	return true;
}

bool channel_ask(const char *session_dir, enum channel_verb verb, struct op_error *answer)
{
	OP_AUTO_CLOSE int dir_fd = open(session_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
	OP_AUTO_CLOSE int fd = open_socket();
	struct sockaddr_un address = address_in(dir_fd);
	char text[sizeof(answer->text)] = "";

	if (dir_fd < 0 || fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof(address)))
		return op_fail_errno(answer, "cannot reach the daemon at %s/" CHANNEL_NAME,
				     session_dir);
	if (!wait_for(fd, POLLOUT, session_dir, answer))
		return false;
	if (send(fd, &(char){ (char)verb }, 1, MSG_NOSIGNAL) != 1)
		return op_fail_errno(answer, "cannot reach the daemon at %s/" CHANNEL_NAME,
				     session_dir);
	if (!wait_for(fd, POLLIN, session_dir, answer))
		return false;
	if (recv(fd, text, sizeof(text) - 1, 0) <= 0)
		return op_fail_errno(answer, "no answer from the daemon of %s", session_dir);
	op_error_set(answer, "%s", text + 1);
	return text[0] == SUCCESS;
}
