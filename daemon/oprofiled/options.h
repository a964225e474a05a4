/* oprofiled's command line, turned into what the collector needs. */
#ifndef DAEMON_OPROFILED_OPTIONS_H
#define DAEMON_OPROFILED_OPTIONS_H

#include "daemon/collector.h"
#include "libcli/cli.h"

struct oprofiled_options {
	struct cli cli;
	struct collector_config collector;
	char *session_dir; /* absolute */
	char *vmlinux;
};

bool oprofiled_options_parse(struct oprofiled_options *options, int argc, char **argv,
			     struct op_error *err);
void oprofiled_options_free(struct oprofiled_options *options);

#endif
