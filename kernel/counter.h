/* SPDX-License-Identifier: GPL-2.0 */
/* From the files of a counter directory to a perf event. */
#ifndef OPROFILE_COUNTER_H
#define OPROFILE_COUNTER_H

#include <linux/perf_event.h>

#include "driver.h"

bool op_has_hardware_counters(void);

/* Below this, the machine would do little but take samples. */
u64 op_counter_min_count(const struct op_counter *counter, bool timer_mode);

/* One for each counter; those that are off get no period. With none on, the first is the timer. */
int op_counters_describe(const struct op_driver *driver, struct perf_event_attr *attrs);

#endif
