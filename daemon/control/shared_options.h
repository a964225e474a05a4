/* The options that operf, opcontrol and oprofiled word alike. */
#ifndef DAEMON_CONTROL_SHARED_OPTIONS_H
#define DAEMON_CONTROL_SHARED_OPTIONS_H

#include "daemon/collector.h"
#include "libcli/cli.h"

/* As they were typed; NULL if they were not. */
struct shared_options {
	const char *stacks[3]; /* the depth is each program's own option */
	const char *timeline[3];
	const char *cgroup;
	const char *group;
	struct cli_option table[8];
};

/* For cli_parse. It points into `options`. */
const struct cli_option *shared_options_table(struct shared_options *options);

bool shared_options_are_given(const struct shared_options *options);
bool shared_options_apply(const struct shared_options *options, struct collector_config *config,
			  struct op_error *err);

#endif
