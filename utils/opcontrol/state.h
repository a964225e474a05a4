/* What one call of opcontrol works on: the settings in force, and the daemon that runs by them. */
#ifndef UTILS_OPCONTROL_STATE_H
#define UTILS_OPCONTROL_STATE_H

#include "libop/settings/daemonrc.h"
#include "utils/opcontrol/options.h"

struct state {
	int turn_fd; /* locked, so that calls take turns */
	char *path;
	char *pending_path;
	struct op_daemonrc settings;
	pid_t daemon; /* as daemon_lock_holder gives it */
};

/* Waits for its turn. A `session_dir` takes the place of the saved one, for this call. */
bool state_open(struct state *state, const char *session_dir, struct op_error *err);
void state_close(struct state *state);

/* While a daemon runs, the change waits until it has gone. */
bool state_change(struct state *state, const struct typed_settings *typed, struct op_error *err);

bool state_has_pending_change(const struct state *state);

static inline const char *state_session_dir(const struct state *state)
{
	return op_daemonrc_session_dir(&state->settings);
}

#endif
