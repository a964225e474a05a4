/* ophelp: the events that a CPU can sample, and what works on this machine. */
#include <inttypes.h>
#include <libiberty/safe-ctype.h>

#include "libcli/cli.h"
#include "libop/events/lookup.h"
#include "libop/events/resolve.h"
#include "libop/settings/recording.h"
#include "utils/ophelp/catalogue.h"
#include "utils/ophelp/doctor.h"
#include "utils/ophelp/listing.h"

#define CALLGRAPH_FACTOR 15
/* Of an x86 encoding: edge, any thread, invert and the threshold. */
#define EXTRA_BITS UINT64_C(0xffa40000)

struct ophelp {
	struct cli cli;
	bool get_cpu_type;
	bool get_default_event;
	bool check_events;
	bool unit_mask;
	bool extra_mask;
	bool list_cpus;
	bool doctor;
	bool xml;
	bool json;
	bool ignore_count;
	const char *cpu_type;
	const char *search;
	const char *callgraph;
	struct op_event_machine machine;
	struct catalogue catalogue;
	op_event_specs specs;
};

static void ophelp_free(struct ophelp *help)
{
	cli_free(&help->cli);
	catalogue_free(&help->catalogue);
	op_event_machine_free(&help->machine);
	vec_free(&help->specs);
}

static bool parse_words(struct ophelp *help, int argc, char **argv, struct op_error *err)
{
	/* clang-format off */
	const struct cli_option table[] = {
		{ "search", 0, "TEXT", "list only the events that mention it", .value = &help->search },
		{ "cpu-type", 'c', "CPU", "for that CPU, not this one", .value = &help->cpu_type },
		{ "list-cpus", 0, NULL, "list the CPUs that are known", .flag = &help->list_cpus },
		{ "doctor", 0, NULL, "say what works on this machine, and what would improve it", .flag = &help->doctor },
		{ "xml", 'X', NULL, "list the events as XML", .flag = &help->xml },
		{ "json", 0, NULL, "list the events as JSON", .flag = &help->json },
		{ "get-cpu-type", 'r', NULL, "show the CPU's name", .flag = &help->get_cpu_type },
		{ "get-default-event", 'd', NULL, "show the event that is used if none is given", .flag = &help->get_default_event },
		{ "check-events", 'e', NULL, "check the operands, and number them", .flag = &help->check_events },
		{ "callgraph", 0, "DEPTH", "with -e: unless 0, ask for 15 times the least count", .value = &help->callgraph },
		{ "ignore-count", 'i', NULL, "the operands have no COUNT field", .flag = &help->ignore_count },
		{ "unit-mask", 'u', NULL, "show the operand's unit mask", .flag = &help->unit_mask },
		{ "extra-mask", 'E', NULL, "the same as a number, with its extra bits", .flag = &help->extra_mask },
		{ 0 },
	};
	/* clang-format on */

	help->cli.synopsis = "[OPTION...] [EVENT...]";
	return cli_parse(&help->cli, (const struct cli_option *[]){ table, NULL }, argc, argv, err);
}

static bool print_default_event(const struct ophelp *help, struct op_error *err)
{
	op_events events = { 0 };

	if (!op_events_resolve(&help->machine, &help->specs, 0, &events, NULL, err))
		return false;

	OP_AUTO_FREE char *spec = op_event_format(events.items);

	puts(spec);
	vec_free(&events);
	return true;
}

static bool check_events(const struct ophelp *help, struct op_error *err)
{
	uint64_t depth = 0;

	if (help->callgraph &&
	    !op_setting_number("--callgraph", help->callgraph, OP_MAX_STACK_DEPTH, &depth, err))
		return false;
	if (!help->specs.count || help->specs.count > OP_MAX_EVENTS)
		return op_fail(err,
			       "give 1 to %d events to check, such as " OP_TIMER_NAME ":1000000",
			       OP_MAX_EVENTS);
	vec_each(spec, &help->specs) {
		struct op_event event = { 0 };

		if (!op_event_look_up(&help->machine, spec, &event, err))
			return false;

		uint64_t least = event.min_count * (depth ? CALLGRAPH_FACTOR : 1);

		if (spec->count && spec->count < least)
			return op_fail(err,
				       "event %s: a count of %" PRIu64
				       " is too low; give at least %" PRIu64,
				       event.name, spec->count, least);
	}
	for (size_t i = 0; i < help->specs.count; i++)
		printf("%zu ", i);
	putchar('\n');
	return true;
}

/* The CPU's own number for the event if it has one, else the kernel's. */
static bool answer_about_event(const struct ophelp *help, struct op_error *err)
{
	OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };
	const struct op_event_spec *spec = help->specs.items;
	struct op_event event = { 0 };

	if (help->specs.count != 1)
		return op_fail(err, "give one event, such as " OP_TIMER_NAME);
	op_machine_native_events(&help->machine, &natives);

	const struct op_native_event *native = op_native_event_find(&natives, spec->name);

	if (native && !spec->has_mask && !help->unit_mask && !help->extra_mask)
		return printf("%" PRIu64 "\n", native->code);
	if (!op_event_look_up(&help->machine, spec, &event, err))
		return false;
	if (help->unit_mask && !ISDIGIT(*spec->mask))
		puts(spec->mask);
	else if (help->unit_mask)
		printf("%" PRIu64 "\n", event.unit_mask);
	else if (help->extra_mask)
		printf("%" PRIu64 "\n", native && native->pmu ? (event.config >> 8 & 0xff) |
									(event.config & EXTRA_BITS)
							      : 0);
	else
		printf("%" PRIu64 "\n", native ? native->code : event.config);
	return true;
}

static bool list_events(struct ophelp *help, struct op_error *err)
{
	catalogue_fill(&help->catalogue, &help->machine, help->search);
	if (!help->catalogue.events.count)
		return op_fail(
			err,
			"no event of %s mentions \"%s\"; try fewer words, or another --cpu-type",
			help->catalogue.label, help->search ?: "");
	(help->xml    ? listing_print_xml
	 : help->json ? listing_print_json
		      : listing_print)(&help->catalogue);
	return true;
}

static bool check_combination(const struct ophelp *help, struct op_error *err)
{
	int about_events = help->check_events + help->unit_mask + help->extra_mask;
	int others = help->get_cpu_type + help->get_default_event + help->list_cpus + help->doctor +
		     (help->xml || help->json || help->search);

	if (about_events + others > 1 || (help->xml && help->json))
		return op_fail(err, "these options ask different things; give one to each call");
	if (others && help->cli.operands.count)
		return op_fail(err, "\"%s\": that option takes no event; leave it out",
			       help->cli.operands.items[0]);
	if (help->cpu_type && (help->doctor || help->list_cpus))
		return op_fail(err, "--doctor and --list-cpus take no --cpu-type; leave it out");
	if ((help->callgraph && !help->check_events) ||
	    (help->ignore_count && !help->cli.operands.count))
		return op_fail(err, "--callgraph is for --check-events, and --ignore-count for "
				    "operands; leave it out");
	return true;
}

static bool run(struct ophelp *help, struct op_error *err)
{
	if (!check_combination(help, err) || !op_event_machine_probe(&help->machine, err) ||
	    !catalogue_choose_cpu(&help->catalogue, &help->machine, help->cpu_type, err))
		return false;
	vec_each(operand, &help->cli.operands) {
		if (!op_event_specs_parse(*operand, !help->ignore_count, &help->specs, err))
			return false;
	}
	if (help->get_default_event)
		return print_default_event(help, err);
	if (help->check_events)
		return check_events(help, err);
	if (help->specs.count || help->unit_mask || help->extra_mask)
		return answer_about_event(help, err);
	if (help->get_cpu_type)
		puts(help->catalogue.label);
	else if (help->list_cpus)
		catalogue_print_cpus(&help->machine.table);
	else if (help->doctor)
		doctor_print(&help->machine);
	else
		return list_events(help, err);
	return true;
}

int main(int argc, char **argv)
{
	OP_CLEANUP(ophelp_free) struct ophelp help = { 0 };
	struct op_error err;
	bool ok = parse_words(&help, argc, argv, &err) && (help.cli.answered || run(&help, &err));

	return cli_finish(ok, &err);
}
