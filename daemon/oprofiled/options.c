#include "daemon/oprofiled/options.h"

#include <errno.h>

#include "daemon/control/shared_options.h"
#include "daemon/control/verbose.h"
#include "daemon/source/choice.h"
#include "libop/events/generic.h"
#include "libop/events/resolve.h"

#define EVENT_SYNTAX "NAME:CODE:COUNTER:COUNT:MASK:KERNEL:USER"

struct typed {
	const char *session_dir;
	const char *events;
	const char *frequency;
	const char *source;
	struct shared_options shared;
	const char *vmlinux;
	const char *kernel_range;
	bool no_vmlinux;
	const char *separate[5];
	const char *images;
	const char *buffers[3];
	const char *verbose;
	const char *foreign;
};

static bool parse_words(struct cli *cli, struct typed *typed, int argc, char **argv,
			struct op_error *err)
{
	/* clang-format off */
	const struct cli_option table[] = {
		{ "session-dir", 0, "DIR", "where to keep the profile (default " OP_SESSION_DIR ")",
		  .value = &typed->session_dir },
		{ "events", 'e', "LIST", "each as " EVENT_SYNTAX "; empty for the timer",
		  .value = &typed->events },
		{ "frequency", 'F', "HZ", "samples a second and CPU", .value = &typed->frequency },
		{ "source", 0, "NAME", "auto, driver or perf", .value = &typed->source },
		{ "callgraph", 0, "DEPTH", "record this many callers", .value = &typed->shared.stacks[0] },
		{ "vmlinux", 'k', "FILE", "the running kernel's ELF file", .value = &typed->vmlinux },
		{ "kernel-range", 'r', "START,END", "where the kernel's code is, in hex",
		  .value = &typed->kernel_range },
		{ "no-vmlinux", 0, NULL, "count the kernel as one row", .flag = &typed->no_vmlinux },
		{ "separate-lib", 0, "0|1", "file libraries under their application",
		  .value = &typed->separate[0] },
		{ "separate-kernel", 0, "0|1", "the kernel too", .value = &typed->separate[1] },
		{ "separate-thread", 0, "0|1", "keep threads apart", .value = &typed->separate[2] },
		{ "separate-cpu", 0, "0|1", "keep CPUs apart", .value = &typed->separate[3] },
		{ "separate-cgroup", 0, "0|1", "keep cgroups apart", .value = &typed->separate[4] },
		{ "image", 0, "PATHS", "count only these binaries", .value = &typed->images },
		{ "buffer-size", 0, "WORDS", "the buffers of all CPUs together",
		  .value = &typed->buffers[0] },
		{ "buffer-watershed", 0, "WORDS", "drain when this much is left",
		  .value = &typed->buffers[1] },
		{ "cpu-buffer-size", 0, "SAMPLES", "the least for one CPU",
		  .value = &typed->buffers[2] },
		{ "verbose", 'V', "LIST", "log sfile, arcs, samples, module, misc, ext or all",
		  .value = &typed->verbose, .implicit = "all" },
		{ "xen-image", 0, "FILE", .value = &typed->foreign },
		{ "xen-range", 0, "RANGE", .value = &typed->foreign },
		{ "ext-feature", 'x', "SPEC", .value = &typed->foreign },
		{ 0 },
	};
	/* clang-format on */

	cli->synopsis = "[OPTION...]";
	return cli_parse(
		cli,
		(const struct cli_option *[]){ table, shared_options_table(&typed->shared), NULL },
		argc, argv, err);
}

/* The name says what to sample; the code and the counter were for a driver that knew no names. */
static bool add_event(const char *text, op_event_specs *specs, struct op_error *err)
{
	OP_AUTO_FREE char *copy = xstrdup(text);
	char *rest = copy;
	const char *name = strsep(&rest, ":");

	strsep(&rest, ":");
	strsep(&rest, ":");
	if (!rest)
		return op_fail(err, "event \"%s\" is not of the form " EVENT_SYNTAX, text);

	OP_AUTO_FREE char *spec = concat(name, ":", rest, NULL);

	return op_event_specs_parse(spec, true, specs, err);
}

static bool choose_events(struct source_config *source, const struct typed *typed,
			  struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };
	op_event_specs specs = { 0 };
	OP_CLEANUP(op_event_machine_free) struct op_event_machine machine = { 0 };
	uint64_t hz = 0;
	bool ok = !typed->frequency || op_frequency_parse(typed->frequency, &hz, err);

	op_list_split(typed->events ?: "", &items);
	if (typed->events && !items.count)
		vec_push(&items, xstrdup(OP_TIMER_NAME ":0:0:0"));
	vec_each(item, &items)
		ok = ok && add_event(*item, &specs, err);
	ok = ok && op_source_parse(typed->source ?: "auto", &source->kind, err);
	ok = ok && source_probe_machine(source->kind, &machine, err);
	ok = ok && op_events_resolve(&machine, &specs, hz, &source->events, &cli_notifier, err);
	vec_free(&specs);
	return ok;
}

static bool choose_separation(struct op_separation *separation, const struct typed *typed,
			      struct op_error *err)
{
	static const char *const names[] = { "--separate-lib", "--separate-kernel",
					     "--separate-thread", "--separate-cpu",
					     "--separate-cgroup" };
	uint64_t on[ARRAY_SIZE(names)];

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!op_setting_number(names[i], typed->separate[i] ?: "0", 1, &on[i], err))
			return false;
	}
	*separation = (struct op_separation){ on[0] || on[1], on[1], on[2], on[3], on[4] };
	return true;
}

static bool choose_kernel(struct oprofiled_options *options, const struct typed *typed,
			  struct op_error *err)
{
	struct kernel_config *kernel = &options->collector.counter.kernel;

	if (typed->no_vmlinux && typed->vmlinux)
		return op_fail(err, "--vmlinux and --no-vmlinux contradict each other; give one");
	if (typed->vmlinux && !(options->vmlinux = op_vmlinux_path(typed->vmlinux, err)))
		return false;
	kernel->vmlinux = typed->no_vmlinux ? OP_NO_VMLINUX : options->vmlinux;
	return !typed->kernel_range ||
	       op_kernel_range_parse(typed->kernel_range, &kernel->range, err);
}

/* A file that is not there yet is watched for by its name. */
static void choose_images(op_strings *images, const char *list)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_list_split(list ?: "", &items);
	vec_each(item, &items)
		vec_push(images, lrealpath(*item));
}

static bool choose_session_dir(struct oprofiled_options *options, const char *path,
			       struct op_error *err)
{
	options->session_dir = realpath(path, NULL);
	return options->session_dir || op_fail(err,
					       "--session-dir %s: %s; make it first, or start the "
					       "daemon with opcontrol --start",
					       path, strerror(errno));
}

bool oprofiled_options_parse(struct oprofiled_options *options, int argc, char **argv,
			     struct op_error *err)
{
	struct collector_config *config = &options->collector;
	struct typed typed = { 0 };

	if (!parse_words(&options->cli, &typed, argc, argv, err))
		return false;
	if (options->cli.answered)
		return true;
	if (options->cli.operands.count)
		return op_fail(err, "\"%s\" is no option; to profile one command, use operf",
			       options->cli.operands.items[0]);
	if (typed.foreign)
		return op_fail(err, "--xen-image, --xen-range and --ext-feature (IBS) are not "
				    "supported; leave them out");
	config->source.target = TARGET_SYSTEM;
	config->command = "oprofiled";
	config->durable = true;

	choose_images(&config->counter.only_images, typed.images);
	return choose_session_dir(options, typed.session_dir ?: OP_SESSION_DIR, err) &&
	       choose_separation(&config->counter.separation, &typed, err) &&
	       choose_kernel(options, &typed, err) &&
	       op_buffer_sizes_parse(typed.buffers, &config->source.buffers, err) &&
	       shared_options_apply(&typed.shared, config, err) &&
	       daemon_verbose_parse(typed.verbose, &config->counter.trace, err) &&
	       choose_events(&config->source, &typed, err);
}

void oprofiled_options_free(struct oprofiled_options *options)
{
	collector_config_free(&options->collector);
	cli_free(&options->cli);
	free(options->session_dir);
	free(options->vmlinux);
}
