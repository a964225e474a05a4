/* Tells a sink about processes that are already running, as if they had just been started. */
#ifndef DAEMON_PROC_SCAN_H
#define DAEMON_PROC_SCAN_H

#include <sys/types.h>

#include "daemon/source/record.h"

#define PROC_MAX_MAPS_BYTES ((size_t)256 << 20)

typedef VEC(pid_t) pid_list;

/* Appends a process's threads; none if it has gone. */
void proc_list_threads(pid_t tgid, pid_list *tids);

/* The process that a thread belongs to, or -1. */
pid_t proc_tgid_of(pid_t tid);

/* The changes carry `time`. */
void proc_scan_process(pid_t tgid, uint64_t time, const struct sink *sink);
void proc_scan_all(uint64_t time, const struct sink *sink);

/* One line of a maps file, which is changed in place. False unless it is a mapping of code. */
bool proc_parse_map(char *line, struct change *change);

enum proc_stat_field {
	PROC_STAT_STATE = 3,
	PROC_STAT_SYSTEM_TIME = 15,
	PROC_STAT_START_TIME = 22,
	PROC_STAT_CPU = 39
};

/* The text of /proc/PID/stat from that field on; "" if `stat` is NULL or too short. */
const char *proc_stat_field(const char *stat, enum proc_stat_field number);
uint64_t proc_ticks_ns(const char *field);

#endif
