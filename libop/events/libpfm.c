#include "libop/events/libpfm.h"

#include <libiberty/safe-ctype.h>
#include <stdio.h>

#include "libop/base/text.h"
#include "libop/events/generic.h"
#include "libop/events/suggest.h"

#ifdef HAVE_PFM

#include <perfmon/pfmlib_perf_event.h>

static void add_event(op_native_events *events, const char *pmu, int index)
{
	pfm_event_info_t info = { .size = sizeof(info) };

	if (pfm_get_event_info(index, PFM_OS_NONE, &info) != PFM_SUCCESS)
		return;

	struct op_native_event event = {
		{ .min_count = OP_USUAL_MIN_COUNT, .default_count = OP_USUAL_COUNT }, pmu, info.code
	};

	op_event_name(&event.event, info.name, info.desc);

	for (int i = 0; i < info.nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm_get_event_attr_info(index, i, PFM_OS_NONE, &attr) == PFM_SUCCESS &&
		    attr.type == PFM_ATTR_UMASK)
			vec_push(&event.masks, (struct op_native_mask){ attr.name, attr.desc,
									attr.code, attr.is_dfl });
	}
	vec_push(events, event);
}

void op_libpfm_cpus_list(op_libpfm_cpus *cpus)
{
	pfm_initialize();
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) == PFM_SUCCESS && pmu.type == PFM_PMU_TYPE_CORE &&
		    pmu.first_event != -1)
			vec_push(cpus, (struct op_libpfm_cpu){ pmu.name, pmu.desc });
	}
}

/* The environment is the library's only way to be told of another CPU. */
static bool start_for(const char *cpu)
{
	if (!cpu)
		return pfm_initialize() == PFM_SUCCESS;
	pfm_terminate();
	setenv("LIBPFM_FORCE_PMU", cpu, true);

	int status = pfm_initialize();

	unsetenv("LIBPFM_FORCE_PMU");
	return status == PFM_SUCCESS;
}

void op_libpfm_events_load(op_native_events *events, const char *cpu)
{
	if ((cpu && !*cpu) || !start_for(cpu))
		return;
	for (pfm_pmu_t id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info(id, &pmu) != PFM_SUCCESS || pmu.type != PFM_PMU_TYPE_CORE ||
		    (cpu ? strcasecmp(cpu, pmu.name) != 0 : !pmu.is_present))
			continue;
		for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
			add_event(events, pmu.name, index);
	}
}

/* The masks that a specification picked, as libpfm4 wants them and as reports show them. */
struct choice {
	char *encoding;
	uint64_t value;
	const char *text;
};

static void choose(struct choice *choice, const struct op_native_mask *mask)
{
	choice->encoding = reconcat(choice->encoding, choice->encoding, ":", mask->name, NULL);
	choice->text = choice->text ? "multiple flags" : mask->description;
	choice->value |= mask->value;
}

static bool choose_by_name(const struct op_native_event *native, const char *name,
			   struct choice *choice)
{
	vec_each(mask, &native->masks) {
		if (!strcasecmp(mask->name, name)) {
			choose(choice, mask);
			return true;
		}
	}
	return false;
}

static bool choose_by_value(const struct op_native_event *native, uint64_t value,
			    struct choice *choice)
{
	vec_each(mask, &native->masks) {
		if (value ? mask->value == value && !choice->text : mask->is_default)
			choose(choice, mask);
	}
	if (choice->text || !value)
		return true;
	/* No mask has that number, but several together may. */
	vec_each(mask, &native->masks) {
		if (!(mask->value & ~value) && mask->value & ~choice->value)
			choose(choice, mask);
	}
	return choice->value == value;
}

static bool encode(const char *encoding, struct op_event *event, struct op_error *err)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t argument = { .attr = &attr, .size = sizeof(argument) };
	int status = pfm_get_os_event_encoding(encoding, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
					       &argument);

	if (status != PFM_SUCCESS)
		return op_fail(err, "event %s: %s; ophelp lists its unit masks", event->name,
			       pfm_strerror(status));
	event->type = attr.type;
	event->config = attr.config;
	event->config1 = attr.config1;
	return true;
}

static bool refuse_mask(const struct op_native_event *native, const char *mask,
			struct op_error *err)
{
	struct op_suggestion suggestion = { mask };

	vec_each(known, &native->masks)
		op_suggestion_offer(&suggestion, known->name);
	if (*suggestion.best && !ISDIGIT(*mask))
		return op_fail(err, "event %s has no unit mask %s; did you mean %s?",
			       native->event.name, mask, suggestion.best);
	return op_fail(err, "event %s has no unit mask %s; ophelp --search %s lists its masks",
		       native->event.name, mask, native->event.name);
}

bool op_libpfm_encode(const struct op_native_event *native, const char *mask,
		      struct op_event *event, struct op_error *err)
{
	struct choice choice = { .encoding = concat(native->pmu, "::", native->event.name, NULL) };
	uint64_t value;
	bool known = choose_by_name(native, mask, &choice) ||
		     (op_parse_u64(mask, 0, &value) && choose_by_value(native, value, &choice));
	OP_AUTO_FREE char *encoding = choice.encoding;

	if (!known)
		return refuse_mask(native, mask, err);
	snprintf(event->mask_text, sizeof(event->mask_text), "%s", choice.text ?: OP_NO_MASK_TEXT);
	event->unit_mask = choice.value;
	return encode(encoding, event, err);
}
#else
void op_libpfm_cpus_list(op_libpfm_cpus *cpus)
{
	(void)cpus;
}

void op_libpfm_events_load(op_native_events *events, const char *cpu)
{
	(void)events, (void)cpu;
}

bool op_libpfm_encode(const struct op_native_event *native, const char *mask,
		      struct op_event *event, struct op_error *err)
{
	(void)mask, (void)event;
	return op_fail(err, "event %s needs a build with libpfm4", native->event.name);
}
#endif
