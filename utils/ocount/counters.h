/* An open counter for each event and each CPU or thread. */
#ifndef UTILS_OCOUNT_COUNTERS_H
#define UTILS_OCOUNT_COUNTERS_H

#include "utils/ocount/options.h"

struct reading {
	uint64_t count;
	struct op_event_times times;
};

struct open_counter {
	uint32_t event;
	int unit; /* the CPU or the thread */
	int fd;
	struct reading last;
};

/* An event's increase, for one unit or for all. */
struct count_row {
	uint32_t event;
	int unit;
	double count; /* scaled up for the time that it missed */
	struct op_event_times times;
};

typedef VEC(struct open_counter) open_counters;
typedef VEC(struct count_row) count_rows;

/* A command's counters start at its exec, and the others at once. */
bool counters_open(open_counters *counters, const struct ocount_options *options, pid_t command,
		   struct op_error *err);
void counters_close(open_counters *counters);

/* Appends the increases since the last call. */
void counters_read(open_counters *counters, bool separates, count_rows *rows);

#endif
