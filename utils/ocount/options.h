/* ocount's command line. */
#ifndef UTILS_OCOUNT_OPTIONS_H
#define UTILS_OCOUNT_OPTIONS_H

#include "libcli/cli.h"
#include "libop/cpu.h"
#include "libop/events/machine.h"

enum count_target {
	COUNT_COMMAND,
	COUNT_SYSTEM,
	COUNT_CPUS,
	COUNT_PROCESSES,
	COUNT_THREADS,
};

struct ocount_options {
	struct cli cli; /* its operands are the command */
	struct cli_held held;
	enum count_target target;
	op_cpu_list ids; /* of the CPUs, processes or threads */
	struct op_event_machine machine;
	op_events events;
	op_strings labels; /* of the events, as they were typed */
	size_t label_width;
	bool separates;
	bool is_brief;
	bool is_verbose;
	bool has_preset;
	uint64_t interval_ms; /* 0: one total */
	uint64_t intervals;   /* 0: no limit */
	const char *output_file;
};

bool ocount_options_parse(struct ocount_options *options, int argc, char **argv,
			  struct op_error *err);
void ocount_options_free(struct ocount_options *options);

static inline bool counts_by_cpu(const struct ocount_options *options)
{
	return options->target == COUNT_SYSTEM || options->target == COUNT_CPUS;
}

#endif
