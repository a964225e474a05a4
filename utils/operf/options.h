/* operf's command line, turned into what the collector needs. */
#ifndef OPERF_OPTIONS_H
#define OPERF_OPTIONS_H

#include "daemon/collector.h"
#include "libcli/cli.h"

struct operf_options {
	struct cli cli; /* its operands are the command */
	struct collector_config collector;
	struct cli_held held;	 /* notices that matter only if the recording starts */
	const char *session_dir; /* NULL: the default */
	bool append;
	bool short_tasks;
	bool has_preset;
	char *vmlinux;
	char *description;
};

bool operf_options_parse(struct operf_options *options, int argc, char **argv,
			 struct op_error *err);
void operf_options_free(struct operf_options *options);

#endif
