/* Samples of a command's user mode by ptrace, for where perf_event_open is refused. */
#ifndef DAEMON_SOURCE_PTRACE_SOURCE_H
#define DAEMON_SOURCE_PTRACE_SOURCE_H

#include "daemon/source/source.h"

/* `config` must outlive the source. The caller reaps the command itself, and hears of SIGCHLD. */
struct source *ptrace_source_open(struct source_config *config, struct op_error *err);

#endif
