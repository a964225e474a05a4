/* --reset and --save: both take the current session from under a daemon that may be running. */
#ifndef UTILS_OPCONTROL_SESSIONS_H
#define UTILS_OPCONTROL_SESSIONS_H

#include "utils/opcontrol/state.h"

bool sessions_reset(const struct state *state, struct op_error *err);
bool sessions_save(const struct state *state, const char *name, struct op_error *err);

#endif
