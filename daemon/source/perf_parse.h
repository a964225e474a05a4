/* The kernel's ring records, in the layouts that the attributes below give them. */
#ifndef DAEMON_PERF_PARSE_H
#define DAEMON_PERF_PARSE_H

#include <linux/perf_event.h>

#include "daemon/source/record.h"

#define PERF_SAMPLE_FIELDS \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define PERF_SAMPLE_BYTES 40

/* With sample_id_all. */
#define PERF_CHANGE_FIELDS PERF_SAMPLE_TIME

/* Leaves the event and the CPU to the caller. False if malformed, or from a virtual machine. */
bool perf_parse_sample(const struct perf_event_header *record, struct sample *sample, uint64_t *id);

/* The name points into the record. False if it is no change, or is malformed. */
bool perf_parse_change(const struct perf_event_header *record, struct change *change);

/* How many records a PERF_RECORD_LOST stands for. */
uint64_t perf_parse_lost(const struct perf_event_header *record);

#endif
