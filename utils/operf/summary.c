#include "utils/operf/summary.h"

#include <inttypes.h>

#include "libop/base/clock.h"
#include "libop/events/resolve.h"

#define POOR_COVERAGE 0.7
#define ENOUGH_PERIODS 20
#define CLEAR_LINE "\r\033[K"

void summary_show_progress(const struct db_run *run)
{
	uint64_t seconds = run->duration_ns / OP_NS_PER_S;

	fprintf(stderr,
		CLEAR_LINE "%" PRIu64 ":%02" PRIu64 "  %" PRIu64 " samples  %" PRIu64 " lost ",
		seconds / 60, seconds % 60, run->samples, db_run_lost_samples(run));
}

void summary_clear_progress(void)
{
	fputs(CLEAR_LINE, stderr);
}

/* By the first event that measures time; negative if there is none. */
static double covered_share(const struct collector *collector, const op_events *events,
			    uint64_t cpu_ns)
{
	for (uint32_t i = 0; i < events->count; i++) {
		const struct op_event *event = &events->items[i];
		uint64_t whole = 0;

		if (op_event_is_clock(event))
			whole = cpu_ns;
		else if (op_event_is_cycles(event))
			whole = collector_occurrences(collector, i);
		if (whole)
			return (double)collector_samples(collector, i) * (double)event->count /
			       (double)whole;
	}
	return -1;
}

/* Each task starts a period of its own, so one that ends sooner is never sampled. */
static bool misses_short_tasks(struct collector *collector, const op_events *events,
			       const struct command *command)
{
	uint64_t open_ns = events->items[0].kernel ? command->cpu_ns : command->user_ns;
	double share = command->name ? covered_share(collector, events, open_ns) : -1;

	return share >= 0 && share < POOR_COVERAGE &&
	       op_seconds(open_ns) * (double)events->items[0].rate >= ENOUGH_PERIODS &&
	       !db_run_lost_samples(collector_run(collector));
}

static void print_counts(struct collector *collector, const op_events *events,
			 const struct command *command)
{
	const struct db_run *run = collector_run(collector);
	double share = command->name ? covered_share(collector, events, command->cpu_ns) : -1;
	OP_AUTO_FREE char *extent =
		share < 0 ? op_format("in %.2f s", op_seconds(run->duration_ns))
			  : op_format("covering %.0f%% of the command's %.2f s of CPU time",
				      100 * OP_MIN(share, 1), op_seconds(command->cpu_ns));
	OP_CLEANUP(op_strings_free) op_strings losses = { 0 };

	cli_say("%" PRIu64 " sample%s, %" PRIu64 " lost, %s", run->samples, op_plural(run->samples),
		db_run_lost_samples(run), extent);
	if (misses_short_tasks(collector, events, command))
		cli_say("warning: much of that time is not covered; if it went to many short "
			"processes or threads, record as root with --short-tasks%s",
			strcmp(run->source, "ptrace") != 0 ? "" : " in place of --source=ptrace");
	if (run->stacks)
		cli_say("%.1f%% of the stacks are complete", db_run_complete_percent(run));
	if (run->sharings.count)
		cli_say("there were more events than counters, so %zu of them took turns; reports "
			"scale them up",
			run->sharings.count);
	db_run_describe_losses(run, &losses);
	vec_each(loss, &losses)
		cli_say("%s", *loss);
}

static void print_next_step(const struct db_run *run, const struct operf_options *options)
{
	OP_AUTO_FREE char *quoted = op_shell_quote(options->session_dir ?: "");
	OP_AUTO_FREE char *where = concat(" --session-dir=", quoted, NULL);
	const char *option = options->session_dir ? where : "";

	if (run->samples && options->has_preset)
		cli_say("next: opreport --metrics%s", option);
	else if (run->samples && options->collector.counter.timeline.slice_seconds)
		cli_say("next: opreport --by time%s, and then time:FROM..UNTIL in any report",
			option);
	else if (run->stacks)
		cli_say("next: opstack%s (call tree), or opreport --format=html -o report.html%s",
			option, option);
	else if (run->samples)
		cli_say("next: opreport -l%s (hot functions), or opannotate --source%s (hot lines)",
			option, option);
	else
		cli_say("next: profile for longer, or sample more often (-F 10000, or a lower "
			"COUNT)");
}

void summary_print(struct collector *collector, const struct operf_options *options,
		   const struct command *command)
{
	fputs("\nProfiling done.\n", stderr);
	if (command->signal)
		cli_say("%s was ended by signal %d (%s)", command->name, command->signal,
			strsignal(command->signal));
	else if (command->exit_status)
		cli_say("%s exited with status %d", command->name, command->exit_status);
	print_counts(collector, &options->collector.source.events, command);
	print_next_step(collector_run(collector), options);
}
