/* Starting and ending oprofiled. */
#ifndef UTILS_OPCONTROL_DAEMON_H
#define UTILS_OPCONTROL_DAEMON_H

#include "libop/settings/daemonrc.h"

/* Returns once it takes requests. `verbose` may be NULL. If oprofiled said why not, `err` is "". */
bool daemon_launch(const struct op_daemonrc *settings, const char *verbose, struct op_error *err);

/* Returns once it has gone. */
bool daemon_end(const char *session_dir, pid_t pid, struct op_error *err);

#endif
