/* ophelp: the events that this machine can sample. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

#include "libcli/cli.h"
#include "libop/cpu.h"
#include "libop/events/generic.h"
#include "libop/events/native.h"
#include "libop/events/resolve.h"
#include "utils/ophelp/listing.h"

struct ophelp {
	struct cli cli;
	bool get_cpu_type;
	bool get_default_event;
	bool check_events;
	bool unit_mask;
	struct op_event_machine machine;
	op_event_specs specs;
	op_events events;
};

static void ophelp_free(struct ophelp *help)
{
	cli_free(&help->cli);
	vec_free(&help->specs);
	vec_free(&help->events);
}

static bool parse_words(struct ophelp *help, int argc, char **argv, struct op_error *err)
{
	/* clang-format off */
	const struct cli_option table[] = {
		{ "get-cpu-type", 'r', NULL, "show the CPU's name", .flag = &help->get_cpu_type },
		{ "get-default-event", 'd', NULL, "show the event that is used if none is given",
		  .flag = &help->get_default_event },
		{ "check-events", 'e', NULL, "check the operands, and number them",
		  .flag = &help->check_events },
		{ "unit-mask", 'u', NULL, "show the operand's unit mask", .flag = &help->unit_mask },
		{ 0 },
	};
	/* clang-format on */

	help->cli.synopsis = "[OPTION...] [EVENT...]";
	return cli_parse(&help->cli, (const struct cli_option *[]){ table, NULL }, argc, argv, err);
}

static bool resolve_operands(struct ophelp *help, struct op_error *err)
{
	vec_each(operand, &help->cli.operands) {
		if (!op_event_specs_parse(*operand, &help->specs, err))
			return false;
	}
	return op_events_resolve(&help->machine, &help->specs, 0, &help->events, NULL, err);
}

/* The CPU's own number for the event, without its mask; else the kernel's. */
static uint64_t code_of(const struct op_event *event)
{
	OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };

	if (event->type != PERF_TYPE_SOFTWARE)
		op_native_events_load(&natives);

	const struct op_native_event *native = op_native_event_find(&natives, event->name);

	return native ? native->code : event->config;
}

static bool answer_about_events(struct ophelp *help, struct op_error *err)
{
	if (!resolve_operands(help, err))
		return false;
	if (help->get_default_event) {
		OP_AUTO_FREE char *spec = op_event_format(help->events.items);

		puts(spec);
	} else if (help->check_events && help->specs.count) {
		for (size_t i = 0; i < help->specs.count; i++)
			printf("%zu ", i);
		putchar('\n');
	} else if (help->specs.count == 1) {
		printf("%" PRIu64 "\n", help->unit_mask ? help->events.items[0].unit_mask
							: code_of(help->events.items));
	} else {
		return op_fail(err, "give %s, such as " OP_TIMER_NAME ":1000000",
			       help->check_events ? "the events to check" : "one event");
	}
	return true;
}

static bool run(struct ophelp *help, struct op_error *err)
{
	int questions =
		help->get_cpu_type + help->get_default_event + help->check_events + help->unit_mask;
	struct op_cpu cpu;

	if (questions > 1)
		return op_fail(err, "these options ask different things; give one to each call");
	if ((help->get_cpu_type || help->get_default_event) && help->cli.operands.count)
		return op_fail(err, "\"%s\": that option takes no event; leave it out",
			       help->cli.operands.items[0]);
	op_cpu_describe(&cpu);
	op_event_machine_probe(&help->machine);
	if (help->get_cpu_type)
		puts(cpu.model);
	else if (questions || help->cli.operands.count)
		return answer_about_events(help, err);
	else
		listing_print(cpu.model, help->machine.has_counters);
	return true;
}

int main(int argc, char **argv)
{
	OP_CLEANUP(ophelp_free) struct ophelp help = { 0 };
	struct op_error err;
	bool ok = parse_words(&help, argc, argv, &err) && (help.cli.answered || run(&help, &err));

	return cli_finish(ok, &err);
}
