/* The topics of --verbose, which opcontrol checks and oprofiled obeys. */
#ifndef DAEMON_CONTROL_VERBOSE_H
#define DAEMON_CONTROL_VERBOSE_H

#include "daemon/count/counter.h"
#include "libcli/cli.h"

static inline bool daemon_verbose_parse(const char *list, unsigned int *trace, struct op_error *err)
{
	static const struct cli_flag topics[] = {
		{ "sfile", TRACE_FILES },
		{ "arcs", TRACE_SAMPLES },
		{ "samples", TRACE_SAMPLES },
		{ "module", TRACE_KERNEL },
		{ "misc", TRACE_PROCESSES },
		{ "ext", TRACE_PROCESSES },
		{ 0 },
	};

	return cli_parse_flags("--verbose", list, topics, trace, err);
}

#endif
