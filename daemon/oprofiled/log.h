/* Once the daemon has detached, its standard output and error are samples/oprofiled.log. */
#ifndef DAEMON_OPROFILED_LOG_H
#define DAEMON_OPROFILED_LOG_H

#include "libdb/run.h"
#include "libdb/session/directory.h"

#define LOG_NAME "oprofiled.log"

/* Also after the file has been moved away. */
bool log_open(const struct db_dir *dir, struct op_error *err);

/* "oprofiled WHAT", and the time. */
void log_event(const char *what);

void log_statistics(const struct db_run *run);

#endif
