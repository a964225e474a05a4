#include "utils/ocount/options.h"

#include <inttypes.h>

#include "daemon/source/proc_scan.h"
#include "libop/events/access.h"
#include "libop/events/preset.h"
#include "libop/events/resolve.h"

#define STEP_MS 100
#define NAME_PADDING 9
#define MODES_WIDTH 3

struct typed {
	op_strings events;
	const char *preset;
	const char *cpus;
	const char *processes;
	const char *threads;
	const char *interval;
	bool system_wide;
	bool by_cpu;
	bool by_thread;
};

static void typed_free(struct typed *typed)
{
	op_strings_free(&typed->events);
}

static bool parse_words(struct ocount_options *options, struct typed *typed, int argc, char **argv,
			struct op_error *err)
{
	/* clang-format off */
	const struct cli_option table[] = {
		{ "events", 'e', "SPECS", "count these events: NAME[:UNITMASK[:KERNEL[:USER]]],...", .values = &typed->events },
		{ "event", 0, "SPECS", .values = &typed->events },
		{ "preset", 0, "NAME", "the events and ratios for ipc, memory, branch or faults", .value = &typed->preset },
		{ "system-wide", 's', NULL, "count on the whole machine", .flag = &typed->system_wide },
		{ "cpu-list", 'C', "CPUS", "count on these CPUs, such as 0,2-3", .value = &typed->cpus },
		{ "process-list", 'p', "PIDS", "count in these processes", .value = &typed->processes },
		{ "thread-list", 'r', "TIDS", "count in these threads", .value = &typed->threads },
		{ "separate-cpu", 'c', NULL, "a row for each CPU", .flag = &typed->by_cpu },
		{ "separate-thread", 't', NULL, "a row for each thread", .flag = &typed->by_thread },
		{ "brief-format", 'b', NULL, "rows with commas, for scripts", .flag = &options->is_brief },
		{ "time-interval", 'i', "MS[:N]", "show the increase this often, N times", .value = &typed->interval },
		{ "output-file", 'f', "FILE", "write there, not to standard output", .value = &options->output_file },
		{ "verbose", 'V', NULL, "show each event's encoding", .flag = &options->is_verbose },
		{ 0 },
	};
	/* clang-format on */

	options->cli = (struct cli){
		.synopsis =
			"[OPTION...] {COMMAND [ARGUMENT...] | -s | -C CPUS | -p PIDS | -r TIDS}",
		.help_letter = 'h',
		.usage_letter = 'u',
		.options_end_at_operand = true
	};
	return cli_parse(&options->cli, (const struct cli_option *[]){ table, NULL }, argc, argv,
			 err);
}

static bool is_listed(const op_cpu_list *list, int id)
{
	vec_each(listed, list) {
		if (*listed == id)
			return true;
	}
	return false;
}

static bool choose_cpus(struct ocount_options *options, const char *list, struct op_error *err)
{
	op_cpu_list online = { 0 }, typed = { 0 };
	bool ok = op_cpus_list(OP_CPUS_ONLINE, &online, err) &&
		  (!list || op_cpu_list_parse(list, &typed, err));

	vec_each(cpu, list ? &typed : &online) {
		if (ok && !is_listed(&online, *cpu))
			ok = op_fail(err,
				     "CPU %d is not online; " OP_CPUS_ONLINE
				     " lists those that are",
				     *cpu);
		if (!is_listed(&options->ids, *cpu))
			vec_push(&options->ids, *cpu);
	}
	vec_free(&online);
	vec_free(&typed);
	return ok;
}

static bool choose_tasks(struct ocount_options *options, const char *list, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };
	uint64_t number;

	op_list_split(list, &items);
	vec_each(item, &items) {
		if (!op_parse_u64(*item, 10, &number) || !number || number > INT32_MAX ||
		    proc_tgid_of((pid_t)number) < 0)
			return op_fail(
				err,
				"\"%s\": there is no such process or thread; check the ID with ps",
				*item);

		int id = options->target == COUNT_PROCESSES ? proc_tgid_of((pid_t)number)
							    : (int)number;

		if (!is_listed(&options->ids, id))
			vec_push(&options->ids, id);
	}
	return true;
}

static bool choose_target(struct ocount_options *options, const struct typed *typed,
			  struct op_error *err)
{
	const bool given[] = { options->cli.operands.count, typed->system_wide, typed->cpus,
			       typed->processes, typed->threads };
	int count = 0;

	for (enum count_target target = 0; target < ARRAY_SIZE(given); target++) {
		count += given[target];
		options->target = given[target] ? target : options->target;
	}
	if (count != 1)
		return op_fail(err, "%s; give one of a command, -s, -C CPUS, -p PIDS and -r TIDS",
			       count ? "too many things to count in" : "nothing to count in");
	if (typed->by_cpu && !counts_by_cpu(options))
		return op_fail(err, "--separate-cpu needs --system-wide or --cpu-list");
	if (typed->by_thread && !typed->processes && !typed->threads)
		return op_fail(err, "--separate-thread needs --process-list or --thread-list");
	options->separates = typed->by_cpu || typed->by_thread;
	if (options->target == COUNT_COMMAND)
		return true;
	return (counts_by_cpu(options)
			? choose_cpus(options, typed->cpus, err)
			: choose_tasks(options, typed->processes ?: typed->threads, err)) &&
	       (options->ids.count ||
		op_fail(err, "the list is empty; give numbers with commas between them"));
}

static bool choose_interval(struct ocount_options *options, const char *text, struct op_error *err)
{
	OP_AUTO_FREE char *copy = xstrdup(text);
	char *times = copy;
	uint64_t ms;

	if (!op_parse_u64(strsep(&times, ":"), 10, &ms) || !ms || ms > INT32_MAX ||
	    (times && !(op_parse_u64(times, 10, &options->intervals) && options->intervals)))
		return op_fail(err,
			       "--time-interval \"%s\": give milliseconds, and after a colon how "
			       "many times, such as 500:10",
			       text);
	options->interval_ms = OP_MAX((ms + STEP_MS / 2) / STEP_MS, 1) * STEP_MS;
	return true;
}

static char *label_for(const struct op_event *event, const struct op_event_spec *spec,
		       size_t *width)
{
	uint64_t number;
	OP_AUTO_FREE char *mask = op_parse_u64(spec->mask, 0, &number)
					  ? op_format(":0x%" PRIx64, number)
					  : concat(":", spec->mask, NULL);
	OP_AUTO_FREE char *modes = op_format(":%d:%d", spec->kernel, spec->user);
	bool shows_mask = spec->has_mask || spec->has_modes;

	*width = OP_MAX(*width, strlen(event->name) + NAME_PADDING +
					(shows_mask ? strlen(mask) : 0) +
					(spec->has_modes ? MODES_WIDTH : 0));
	return concat(event->name, shows_mask ? mask : "", spec->has_modes ? modes : "", NULL);
}

static int compare_specs(const void *a, const void *b)
{
	return strcasecmp(((const struct op_event_spec *)a)->name,
			  ((const struct op_event_spec *)b)->name);
}

/* One at a time, so that each keeps the label of its text. */
static bool add_event(struct ocount_options *options, struct op_event_spec *spec,
		      struct op_error *err)
{
	op_events one = { 0 };

	if (!op_events_resolve(&options->machine, &(op_event_specs){ spec, 1 }, 0, &one,
			       &options->held.notifier, err))
		return false;

	OP_AUTO_FREE char *label = label_for(one.items, spec, &options->label_width);

	if (!op_strings_contain(&options->labels, label)) {
		vec_push(&options->labels, xstrdup(label));
		vec_push(&options->events, *one.items);
	}
	vec_free(&one);
	return options->events.count <= OP_MAX_EVENTS ||
	       op_fail(err, "too many events: at most %d can be counted at once", OP_MAX_EVENTS);
}

static bool choose_events(struct ocount_options *options, const struct typed *typed,
			  struct op_error *err)
{
	op_event_specs specs = { 0 };
	bool ok = op_event_machine_probe(&options->machine, err);

	options->machine.only_counts = true;
	options->machine.max_rate = OP_MAX_HZ;
	options->has_preset = typed->preset;
	vec_each(list, &typed->events)
		ok = ok && op_event_specs_parse(*list, false, &specs, err);
	ok = ok && (!typed->preset || op_preset_expand(&options->machine, typed->preset, &specs,
						       &options->held.notifier, err));
	ok = ok && (specs.count || op_event_specs_parse("default", false, &specs, err));
	vec_sort(&specs, compare_specs);
	vec_each(spec, &specs)
		ok = ok && add_event(options, spec, err);
	vec_free(&specs);
	return ok && op_perf_narrow_modes(&options->events, counts_by_cpu(options) ? -1 : 0,
					  &options->held.notifier, err);
}

bool ocount_options_parse(struct ocount_options *options, int argc, char **argv,
			  struct op_error *err)
{
	OP_CLEANUP(typed_free) struct typed typed = { 0 };

	cli_held_init(&options->held);
	return parse_words(options, &typed, argc, argv, err) &&
	       (options->cli.answered ||
		(choose_target(options, &typed, err) &&
		 (!typed.interval || choose_interval(options, typed.interval, err)) &&
		 choose_events(options, &typed, err)));
}

void ocount_options_free(struct ocount_options *options)
{
	cli_free(&options->cli);
	op_event_machine_free(&options->machine);
	op_strings_free(&options->held.texts);
	op_strings_free(&options->labels);
	vec_free(&options->events);
	vec_free(&options->ids);
}
