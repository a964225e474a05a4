#include "utils/opcontrol/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>

#include "daemon/control/lock.h"
#include "libop/base/file.h"
#include "libop/settings/paths.h"
#include "utils/opcontrol/settings.h"

static bool take_turn(struct state *state, struct op_error *err)
{
	const char *dir = op_settings_dir();

	if (op_make_dirs(dir, 0700))
		state->turn_fd = open(dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (state->turn_fd >= 0 && !flock(state->turn_fd, LOCK_EX))
		return true;
	return op_fail_errno(err, "cannot keep settings in %s", dir);
}

static void find_daemon(struct state *state)
{
	state->daemon = daemon_lock_holder(state_session_dir(state));
	if (!state->daemon && daemon_lock_clear_stale(state_session_dir(state)))
		cli_say("removed the stale lock file of a daemon that has died; the samples that "
			"it had flushed are kept");
}

bool state_has_pending_change(const struct state *state)
{
	return !access(state->pending_path, F_OK);
}

static bool load(struct state *state, struct op_error *err)
{
	if (!op_daemonrc_read(&state->settings, state->path, err))
		return false;
	find_daemon(state);
	if (state->daemon || rename(state->pending_path, state->path))
		return true;
	op_daemonrc_free(&state->settings);
	return load(state, err);
}

bool state_open(struct state *state, const char *session_dir, struct op_error *err)
{
	*state = (struct state){ .turn_fd = -1,
				 .path = concat(op_settings_dir(), "/" OP_DAEMONRC, NULL),
				 .pending_path =
					 concat(op_settings_dir(), "/" OP_DAEMONRC_NEW, NULL) };

	/* A user who asks for a dump may not be able to read root's settings. */
	bool is_guest = geteuid() && access(state->path, R_OK) && errno == EACCES;

	if (!is_guest && !((geteuid() || take_turn(state, err)) && load(state, err)))
		return false;
	vec_each(line, &state->settings.foreign_lines)
		cli_say("warning: the line \"%.60s\" of %s has an unknown key, and no effect",
			*line, state->path);
	if (session_dir) {
		free(state->settings.session_dir);
		state->settings.session_dir = op_absolute_path(session_dir);
	}
	find_daemon(state);
	return true;
}

void state_close(struct state *state)
{
	op_close_at(&state->turn_fd);
	op_daemonrc_free(&state->settings);
	free(state->path);
	free(state->pending_path);
}

static bool change_later(const struct state *state, const struct typed_settings *typed,
			 struct op_error *err)
{
	OP_CLEANUP(op_daemonrc_free) struct op_daemonrc next = { 0 };

	if (!op_daemonrc_read(&next,
			      state_has_pending_change(state) ? state->pending_path : state->path,
			      err) ||
	    !settings_apply(&next, typed, err) ||
	    !op_daemonrc_write(&next, state->pending_path, err))
		return false;
	cli_say("the daemon is running, so the new settings apply after opcontrol --shutdown");
	return true;
}

bool state_change(struct state *state, const struct typed_settings *typed, struct op_error *err)
{
	if (state->daemon)
		return change_later(state, typed, err);
	if (!settings_apply(&state->settings, typed, err) ||
	    !op_daemonrc_write(&state->settings, state->path, err))
		return false;
	find_daemon(state);
	return true;
}
