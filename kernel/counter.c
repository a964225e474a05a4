// SPDX-License-Identifier: GPL-2.0
#include "counter.h"

#include <linux/cpu.h>

#include "arch.h"

#define DEFAULT_TIMER_NS (NSEC_PER_SEC / 997)
#define MIN_TIMER_NS 50000
#define MIN_RESTLESS_COUNT 6000
#define MIN_HARDWARE_COUNT 500

bool op_has_hardware_counters(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE,
					.size = sizeof(attr),
					.config = PERF_COUNT_HW_CPU_CYCLES,
					.sample_period = NSEC_PER_SEC,
					.disabled = 1 };
	struct perf_event *event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);

	if (IS_ERR(event))
		return false;
	perf_event_release_kernel(event);
	return true;
}

static bool is_timer(const struct op_counter *counter, bool timer_mode)
{
	if (counter->type != PERF_TYPE_SOFTWARE)
		return timer_mode;
	return counter->event == PERF_COUNT_SW_CPU_CLOCK ||
	       counter->event == PERF_COUNT_SW_TASK_CLOCK;
}

u64 op_counter_min_count(const struct op_counter *counter, bool timer_mode)
{
	if (is_timer(counter, timer_mode))
		return MIN_TIMER_NS;
	if (counter->type == PERF_TYPE_SOFTWARE)
		return 1;
	if (counter->type == PERF_TYPE_HARDWARE ? counter->event <= PERF_COUNT_HW_INSTRUCTIONS
						: op_arch_is_restless(counter->event))
		return MIN_RESTLESS_COUNT;
	return MIN_HARDWARE_COUNT;
}

/* Pinned, so that too many counters is an error, and not counts that are too low. */
static struct perf_event_attr describe(const struct op_counter *counter, bool timer_mode)
{
	struct perf_event_attr attr = { .type = counter->type,
					.size = sizeof(attr),
					.config = counter->event,
					.config1 = counter->config1,
					.sample_period = counter->count,
					.disabled = 1,
					.pinned = 1,
					.exclude_kernel = !counter->kernel,
					.exclude_user = !counter->user };

	if (counter->type != PERF_TYPE_SOFTWARE && timer_mode) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
	} else if (counter->type == PERF_TYPE_RAW) {
		attr.config = op_arch_raw_config(counter);
	}
	return attr;
}

/* Probes, breakpoints and the like would take config1 for an address. */
static bool is_known_type(u64 type)
{
	return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_SOFTWARE ||
	       type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
}

int op_counters_describe(const struct op_driver *driver, struct perf_event_attr *attrs)
{
	static const struct op_counter timer = { .type = PERF_TYPE_SOFTWARE,
						 .event = PERF_COUNT_SW_CPU_CLOCK,
						 .count = DEFAULT_TIMER_NS,
						 .kernel = 1,
						 .user = 1 };
	bool any = false;
	int i;

	for (i = 0; i < OPROFILE_COUNTERS; i++) {
		const struct op_counter *counter = &driver->settings.counters[i];

		if (!counter->enabled)
			continue;
		if (!is_known_type(counter->type) || !(counter->kernel || counter->user) ||
		    counter->count < op_counter_min_count(counter, driver->timer_mode))
			return -EINVAL;
		attrs[i] = describe(counter, driver->timer_mode);
		any = true;
	}
	if (!any)
		attrs[0] = describe(&timer, true);
	return 0;
}
