/* For how much of a run, or of a slice, each event went without a counter. */
#ifndef DAEMON_COUNT_SHARING_H
#define DAEMON_COUNT_SHARING_H

#include "daemon/source/source.h"

struct sharing {
	const struct source *source;
	const op_events *events;
	struct op_event_times before[OP_MAX_EVENTS];
};

void sharing_restart(struct sharing *sharing);

/* Replaces the run's list by that since the restart. */
void sharing_note(struct sharing *sharing, struct db_run *run);

#endif
