#include "daemon/control/shared_options.h"

const struct cli_option *shared_options_table(struct shared_options *options)
{
	/* clang-format off */
	const struct cli_option table[ARRAY_SIZE(options->table)] = {
		{ "unwind", 0, "HOW", "auto, fp (frame pointers) or cfi (unwind tables)", .value = &options->stacks[1] },
		{ "stack-size", 0, "BYTES", "how much of each stack to unwind (default 32K)", .value = &options->stacks[2] },
		{ "timeline", 0, "SECONDS", "keep the counts in slices of this length", .value = &options->timeline[0] },
		{ "keep", 0, "TIME", "drop older slices, such as 7d", .value = &options->timeline[1] },
		{ "max-size", 0, "SIZE", "drop the oldest slices beyond this, such as 500M", .value = &options->timeline[2] },
		{ "cgroup", 0, "PATH", "sample only this cgroup and those below it", .value = &options->cgroup },
		{ "group", 0, "NAME", "let this group read a profile of the whole machine", .value = &options->group },
	};
	/* clang-format on */

	return memcpy(options->table, table, sizeof(table));
}

bool shared_options_are_given(const struct shared_options *options)
{
	for (const struct cli_option *option = options->table; option->name; option++) {
		if (*option->value)
			return true;
	}
	return options->stacks[0];
}

bool shared_options_apply(const struct shared_options *options, struct collector_config *config,
			  struct op_error *err)
{
	if (options->cgroup && !(config->source.cgroup = op_cgroup_directory(options->cgroup, err)))
		return false;
	return (!options->group || op_group_parse(options->group, &config->group, err)) &&
	       op_stack_settings_parse(options->stacks, &config->counter.stacks, err) &&
	       op_timeline_parse(options->timeline, &config->counter.timeline, err) &&
	       op_timeline_check(&config->counter.timeline, err);
}
