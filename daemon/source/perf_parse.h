/* The kernel's ring records, in the layouts that the attributes below give them. */
#ifndef DAEMON_PERF_PARSE_H
#define DAEMON_PERF_PARSE_H

#include <linux/perf_event.h>

#include "daemon/arch/arch.h"
#include "daemon/source/record.h"

#define PERF_SAMPLE_FIELDS \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define PERF_SAMPLE_BYTES 40

/* With sample_id_all. */
#define PERF_CHANGE_FIELDS PERF_SAMPLE_TIME

/* What a sample has after those fields. */
struct perf_stack_layout {
	uint16_t max_frames;	 /* of its chain; 0: it has none */
	const struct arch *arch; /* of its registers; NULL: it has none, and no stack copy */
	bool has_cgroup;
};

/* The sample points to the rest, and into the record. */
struct perf_sample {
	struct sample sample;
	uint64_t id;
	struct raw_stack stack;
	uint64_t registers[FRAME_REGISTERS];
};

/* Leaves the event and the CPU to the caller. False if malformed, or from a virtual machine. */
bool perf_parse_sample(const struct perf_event_header *record,
		       const struct perf_stack_layout *layout, struct perf_sample *parsed);

/* The name points into the record. False if it is no change, or is malformed. */
bool perf_parse_change(const struct perf_event_header *record, struct change *change);

/* How many records a PERF_RECORD_LOST stands for. */
uint64_t perf_parse_lost(const struct perf_event_header *record);

#endif
