#include "daemon/source/choice.h"

#include <errno.h>

#include "daemon/source/driver_source.h"
#include "daemon/source/perf_source.h"
#include "daemon/source/ptrace_source.h"
#include "libop/base/process.h"
#include "libop/events/access.h"
#include "libop/oprofilefs.h"

static bool uses_driver(enum op_source_kind kind)
{
	return kind == OP_SOURCE_DRIVER || (kind == OP_SOURCE_AUTO && op_driver_is_mounted());
}

bool source_probe_machine(enum op_source_kind kind, struct op_event_machine *machine,
			  struct op_error *err)
{
	bool ok = op_event_machine_probe(machine, err);

	if (kind == OP_SOURCE_PTRACE || (uses_driver(kind) && op_driver_is_timer_only()))
		machine->has_counters = false;
	return ok;
}

static struct source *open_driver(const struct source_config *config, struct op_error *err)
{
	if (config->cgroup || config->wants_cgroups)
		op_error_set(err, "the driver knows no cgroups; use --source=perf");
	else if (config->target != TARGET_SYSTEM)
		op_error_set(err, "the driver samples the whole machine; add --system-wide, or use "
				  "--source=perf");
	else if (!op_perf_events_fit(&config->events))
		op_error_set(
			err,
			"the driver cannot share counters among so many events; use --source=perf");
	else if (!op_driver_is_mounted())
		op_error_set(err, "the driver is not mounted at " OP_DRIVER_DIR
				  "; run opcontrol --init, or use --source=perf");
	else
		return driver_source_open(config, err);
	return NULL;
}

struct source *source_open(struct source_config *config, const struct op_notifier *notifier,
			   struct op_error *err)
{
	op_raise_descriptor_limit();
	if (config->kind == OP_SOURCE_PTRACE)
		return ptrace_source_open(config, err);
	if (uses_driver(config->kind)) {
		struct source *source = open_driver(config, err);

		if (source || config->kind == OP_SOURCE_DRIVER)
			return source;
		op_notify(notifier, "%.*s; using perf_events", (int)strcspn(err->text, ";"),
			  err->text);
	}
	return perf_source_open(config, notifier, err);
}
