/* Samples from perf_event_open. */
#ifndef DAEMON_PERF_SOURCE_H
#define DAEMON_PERF_SOURCE_H

#include "daemon/source/source.h"

/* `config` must outlive the source. */
struct source *perf_source_open(struct source_config *config, const struct op_notifier *notifier,
				struct op_error *err);

#endif
