/* The processes being profiled, their threads and their address spaces, kept up by changes. */
#ifndef DAEMON_PROCESSES_H
#define DAEMON_PROCESSES_H

#include "daemon/space/catalog.h"

struct processes;

/* The catalog must outlive it. */
struct processes *processes_new(struct catalog *catalog);
void processes_free(struct processes *processes);

void processes_apply(struct processes *processes, const struct change *change);

/* NULL if the process is not known. */
const struct address_space *processes_space(const struct processes *processes, uint32_t tgid,
					    uint64_t time);

/* "" if it is not known. */
const char *processes_thread_name(const struct processes *processes, const struct sample *sample);

/*
 * For a sample in no known mapping: asks /proc for what the kernel did not tell us, as after mremap
 * or a lost record. Does so at a limited rate, and returns whether it did.
 */
bool processes_recover(struct processes *processes, const struct sample *sample);

/* After lost records: reads every process afresh, and notices those that have gone. */
void processes_rescan(struct processes *processes, uint64_t now);

/* Drops what only a sample from before `time` could need. */
void processes_forget(struct processes *processes, uint64_t time);

size_t processes_count(const struct processes *processes);

#endif
