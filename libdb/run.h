/* One stretch of recording: how it was made, and all that it lost. */
#ifndef DB_RUN_H
#define DB_RUN_H

#include "libop/base/text.h"
#include "libop/base/times.h"
#include "libop/events/spec.h"

/* The numbers are stored: add at the end. */
enum db_loss {
	DB_LOST_RING_FULL,
	DB_LOST_NO_MAPPING,
	DB_LOST_BAD_RECORD,
	DB_LOST_MAP_RECORDS, /* records about processes, not samples */
	DB_LOST_THROTTLED,   /* times that the kernel paused an event, not samples */
	DB_LOST_CPU_GAPS,    /* times that a CPU came online and was not sampled at once */
	DB_LOSS_COUNT
};

#define DB_PPM 1000000

/* An event that had to share its counter with others. */
struct db_sharing {
	char name[OP_EVENT_NAME_SIZE];
	uint64_t count;
	uint64_t unit_mask;
	uint64_t missed_ppm; /* millionths of the time */
};

struct db_run {
	uint64_t id; /* random; the same in every report of this run's progress */
	uint64_t revision;
	uint64_t start_unix_ns;
	uint64_t duration_ns;
	bool finished;
	struct op_span covered; /* in a timeline: the time that the figures are of */
	char *host;
	char *kernel;
	char *machine;
	char *cpu_model;
	uint64_t cpu_khz;
	char *source;
	char *command;
	uint64_t samples;
	uint64_t stacks; /* samples that have one */
	uint64_t complete_stacks;
	uint64_t lost[DB_LOSS_COUNT];
	VEC(struct db_sharing) sharings;
	op_strings notes; /* what a reader of the profile should know */
};

void db_run_copy(struct db_run *copy, const struct db_run *run);
void db_run_free(struct db_run *run);

uint64_t db_run_lost_samples(const struct db_run *run);

/* Appends a sentence for each kind of loss that occurred. */
void db_run_describe_losses(const struct db_run *run, op_strings *sentences);

/* Rounded down to a tenth, so that 100 means all. */
double db_run_complete_percent(const struct db_run *run);

/* Adds the figures of another stretch of time. */
void db_run_add(struct db_run *sum, const struct db_run *part);

#endif
