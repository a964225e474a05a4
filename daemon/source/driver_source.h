/* Samples of the whole machine from oprofile.ko; mappings from perf_events, as for every source. */
#ifndef DAEMON_SOURCE_DRIVER_SOURCE_H
#define DAEMON_SOURCE_DRIVER_SOURCE_H

#include "daemon/source/source.h"

#define DRIVER_SOURCE_NAME "driver"

/* `config` must outlive the source. */
struct source *driver_source_open(const struct source_config *config, struct op_error *err);

#endif
