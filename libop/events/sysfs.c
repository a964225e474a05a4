#include "libop/events/sysfs.h"

#include <glob.h>
#include <linux/perf_event.h>

#include "libop/base/file.h"
#include "libop/cpu.h"
#include "libop/events/access.h"
#include "libop/events/generic.h"

/* A format such as "config:0-7,32-35" says where the bits of a value go, from the lowest. */
static bool place_bits(char *format, uint64_t value, struct op_event *event)
{
	const char *field = strsep(&format, ":");
	uint64_t *word = !strcmp(field, "config")    ? &event->config
			 : !strcmp(field, "config1") ? &event->config1
						     : NULL;
	op_cpu_list bits = { 0 };
	struct op_error ignored;
	bool ok = word && format && op_cpu_list_parse(format, &bits, &ignored);

	vec_each(bit, &bits) {
		if (ok && *bit < 64)
			*word |= (value & 1) << *bit;
		value >>= 1;
	}
	vec_free(&bits);
	return ok && !value;
}

/* "event=0x3c,umask=0x1,inv" */
static bool encode(const char *pmu_dir, char *terms, struct op_native_event *native)
{
	for (char *term; (term = strsep(&terms, ","));) {
		const char *name = strsep(&term, "=");
		OP_AUTO_FREE char *path = concat(pmu_dir, "/format/", name, NULL);
		OP_AUTO_FREE char *format = op_read_text(path);
		uint64_t value = 1;

		if (!format || (term && !op_parse_u64(term, 0, &value)) ||
		    !place_bits(format, value, &native->event))
			return false;
		if (!strcmp(name, "event"))
			native->code = value;
	}
	return true;
}

static void add_event(op_native_events *events, const char *path, size_t first_of_sysfs)
{
	const char *name = lbasename(path);
	OP_AUTO_FREE char *pmu_dir = xstrndup(path, (size_t)(name - path) - strlen("/events/"));
	OP_AUTO_FREE char *type_path = concat(pmu_dir, "/type", NULL);
	OP_AUTO_FREE char *terms = op_read_text(path);
	OP_AUTO_FREE char *description = op_format("The kernel's %s", terms ?: "");
	struct op_native_event native = { .event = { .min_count = OP_USUAL_MIN_COUNT,
						     .default_count = OP_USUAL_COUNT } };
	struct op_native_event *known = op_native_event_find(events, name);

	if (!terms || strchr(name, '.') || !encode(pmu_dir, terms, &native))
		return;
	op_event_name(&native.event, name, description);
	/* ARM's kernel gives a raw event to the PMU of whichever core it is opened on. */
	native.event.type = op_skip_prefix(lbasename(pmu_dir), "armv")
				    ? PERF_TYPE_RAW
				    : (uint32_t)op_read_number(type_path, PERF_TYPE_RAW);
	if (!known) {
		vec_push(events, native);
	} else if (known >= events->items + first_of_sysfs &&
		   known->event.type != native.event.type) {
		known->event.twin_type = native.event.type;
		known->event.twin_config = native.event.config;
	}
}

void op_sysfs_events_load(op_native_events *events, const char *root)
{
	OP_AUTO_FREE char *pattern = concat(root, OP_CORE_PMUS "/events/*", NULL);
	size_t first_of_sysfs = events->count;
	glob_t found;

	glob(pattern, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_event(events, found.gl_pathv[i], first_of_sysfs);
	globfree(&found);
}
