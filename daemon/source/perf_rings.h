/* Sizes and opens the rings of a perf source, within the locked-memory limit. */
#ifndef DAEMON_SOURCE_PERF_RINGS_H
#define DAEMON_SOURCE_PERF_RINGS_H

#include "daemon/source/sideband.h"
#include "daemon/source/source.h"

/* Where the rings come out small, it lowers the default rate and the stack copy in `config`. */
bool perf_rings_open(struct source_config *config, struct perf_set *samples,
		     struct sideband *sideband, int epoll_fd, const struct op_notifier *notifier,
		     struct op_error *err);

#endif
