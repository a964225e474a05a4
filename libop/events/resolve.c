#include "libop/events/resolve.h"

#include <inttypes.h>
#include <stdio.h>

#include "libop/base/clock.h"
#include "libop/base/text.h"
#include "libop/cpu.h"
#include "libop/events/access.h"
#include "libop/events/generic.h"
#include "libop/events/lookup.h"
#include "libop/events/native.h"

/* Old scripts ask for a sample every 100,000 cycles, which as a timer would swamp a guest. */
#define STAND_IN_MIN_NS (OP_NS_PER_S / 4000)
#define STAND_IN_MAX_NS (OP_NS_PER_S / 10)

#define ASSUMED_KHZ 2000000

struct resolver {
	const struct op_event_machine *machine;
	uint64_t hz;
	bool hz_applied;
	const struct op_notifier *notifier;
};

bool op_frequency_parse(const char *text, uint64_t *hz, struct op_error *err)
{
	if (!op_parse_u64(text, 10, hz) || !*hz || *hz > OP_MAX_HZ)
		return op_fail(
			err,
			"frequency \"%s\": give samples a second, as a whole number from 1 to %d",
			text, OP_MAX_HZ);
	return true;
}

char *op_event_format(const struct op_event *event)
{
	return op_format("%s:%" PRIu64 ":%" PRIu64 ":%d:%d", event->name, event->count,
			 event->unit_mask, event->kernel, event->user);
}

/* How often the event happens in a second on a busy CPU; 0 if that depends on the program. */
static uint64_t events_per_second(const struct resolver *resolver, const struct op_event *event)
{
	uint64_t khz = resolver->machine->cpu_khz ? resolver->machine->cpu_khz : ASSUMED_KHZ;

	if (op_event_is_clock(event))
		return OP_NS_PER_S;
	return op_event_is_cycles(event) ? khz * 1000 : 0;
}

static void settle_count(struct resolver *resolver, struct op_event *event)
{
	uint64_t min_count = event->min_count;
	uint64_t per_second = events_per_second(resolver, event);
	uint64_t max_rate = resolver->machine->max_rate;
	uint64_t kernel_min = (per_second + max_rate - 1) / max_rate;
	uint64_t lowest = OP_MAX(min_count, kernel_min);

	if (!event->count && per_second) {
		event->count = per_second / (resolver->hz ? resolver->hz : OP_DEFAULT_HZ);
		event->has_default_rate = !resolver->hz;
		resolver->hz_applied = true;
	} else if (!event->count) {
		event->count = event->default_count;
	}
	event->rate =
		(per_second + OP_MAX(event->count, lowest) / 2) / OP_MAX(event->count, lowest);
	if (event->count >= lowest)
		return;
	if (per_second)
		op_notify(resolver->notifier,
			  "%s: %" PRIu64 " samples a second is more than %s; taking %" PRIu64,
			  event->name, per_second / OP_MAX(event->count, 1),
			  kernel_min > min_count ? "kernel.perf_event_max_sample_rate allows"
						 : "can be sustained",
			  per_second / lowest);
	else
		op_notify(resolver->notifier,
			  "%s: a count of %" PRIu64 " is too low to sustain; using %" PRIu64,
			  event->name, event->count, lowest);
	event->count = lowest;
}

static void use_timer(struct resolver *resolver, struct op_event *event)
{
	op_generic_use(op_generic_find(&resolver->machine->table, OP_TIMER_NAME), "", event);
	settle_count(resolver, event);
}

static void announce_timer(const struct resolver *resolver, const struct op_event *event)
{
	OP_AUTO_FREE char *rate = op_format(", at %.0f Hz", 1 / op_seconds(event->count));

	op_notify(resolver->notifier, "no hardware counters can be used here: %s%s%s",
		  *event->replaced_name ? "the timer stands in for " : "using the timer",
		  event->replaced_name, resolver->machine->only_counts ? ", in nanoseconds" : rate);
}

static void stand_in_for_cycles(struct resolver *resolver, struct op_event *event)
{
	double seconds = (double)event->count / (double)events_per_second(resolver, event);
	double period_ns = OP_MIN(seconds * (double)OP_NS_PER_S, (double)STAND_IN_MAX_NS);

	memcpy(event->replaced_name, event->name, sizeof(event->name));
	event->replaced_count = event->count;
	if (event->count)
		event->count = OP_MAX((uint64_t)period_ns, STAND_IN_MIN_NS);
	use_timer(resolver, event);
	announce_timer(resolver, event);
}

static void resolve_default(struct resolver *resolver, struct op_event *event)
{
	const struct op_entry *cycles = op_generic_find(&resolver->machine->table, OP_CYCLES_NAME);

	if (resolver->machine->has_counters && cycles) {
		op_generic_use(cycles, "", event);
		settle_count(resolver, event);
	} else {
		use_timer(resolver, event);
		announce_timer(resolver, event);
	}
}

static bool resolve(struct resolver *resolver, const struct op_event_spec *spec,
		    struct op_event *event, struct op_error *err)
{
	bool is_default = !strcasecmp(spec->name, "default");

	*event = (struct op_event){ 0 };
	if (!is_default && !op_event_look_up(resolver->machine, spec, event, err))
		return false;
	event->count = spec->count;
	event->kernel = spec->kernel;
	event->user = spec->user;
	if (is_default)
		resolve_default(resolver, event);
	else if (op_event_is_cycles(event) && !resolver->machine->has_counters)
		stand_in_for_cycles(resolver, event);
	else if (op_event_is_clock(event) && event->config == PERF_COUNT_SW_CPU_CLOCK)
		use_timer(resolver, event);
	else
		settle_count(resolver, event);
	return true;
}

static int compare_events(const void *left, const void *right)
{
	const struct op_event *a = left, *b = right;

	return strcmp(a->name, b->name) ?: OP_COMPARE(a->count, b->count) ?:
	       OP_COMPARE(a->unit_mask, b->unit_mask) ?: OP_COMPARE(a->config, b->config) ?: OP_COMPARE(a->config1, b->config1);
}

/* Events that differ only in mode share a column in reports, so they become one. */
static void add_once(op_events *events, const struct op_event *event, bool keeps_modes_apart)
{
	vec_each(known, events) {
		if (!compare_events(known, event) &&
		    (!keeps_modes_apart ||
		     (known->kernel == event->kernel && known->user == event->user))) {
			known->kernel |= event->kernel;
			known->user |= event->user;
			return;
		}
	}
	vec_push(events, *event);
}

bool op_events_resolve(const struct op_event_machine *machine, const op_event_specs *specs,
		       uint64_t hz, op_events *events, const struct op_notifier *notifier,
		       struct op_error *err)
{
	struct resolver resolver = { .machine = machine, .hz = hz, .notifier = notifier };
	struct op_event event = { .kernel = true, .user = true };

	if (!specs->count) {
		resolve_default(&resolver, &event);
		vec_push(events, event);
	}
	vec_each(spec, specs) {
		if (!resolve(&resolver, spec, &event, err))
			return false;
		add_once(events, &event, machine->only_counts);
		if (events->count > OP_MAX_EVENTS)
			return op_fail(err, "too many events: at most %d can be sampled at once",
				       OP_MAX_EVENTS);
	}
	if (hz && !resolver.hz_applied)
		return op_fail(err,
			       "a frequency sets the count of a cycle or timer event, and no such "
			       "event is without a count; leave out the one or the other");
	vec_sort(events, compare_events);
	return true;
}
