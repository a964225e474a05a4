/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state behind a mounted oprofilefs. Sampling needs a session, which lasts from the opening of
 * "buffer" to its closing, and so pins the mount and the module.
 */
#ifndef OPROFILE_DRIVER_H
#define OPROFILE_DRIVER_H

#include <linux/mutex.h>
#include <linux/percpu.h>

#include "oprofile_abi.h"

struct op_counter {
	u64 enabled;
	u64 type; /* perf_event's */
	u64 event;
	u64 unit_mask;
	u64 extra;
	u64 config1;
	u64 count;
	u64 kernel;
	u64 user;
};

struct op_settings {
	u64 buffer_size;
	u64 buffer_watershed;
	u64 cpu_buffer_size;
	u64 backtrace_depth;
	u64 user_stack_size;
	struct op_counter counters[OPROFILE_COUNTERS];
};

enum op_stat {
	OP_STAT_RECEIVED,
	OP_STAT_OVERFLOW,
	OP_STAT_NESTED,
	OP_STAT_INVALID_PC,
	OP_STAT_THROTTLED,
	OP_STAT_BACKTRACE_CUT,
	OP_STAT_BACKTRACE_UNREADABLE,
	OP_STAT_NO_MM,
	OP_STAT_COUNT
};

struct op_stats {
	unsigned long of[OP_STAT_COUNT];
};

struct op_driver {
	bool timer_mode;
	struct op_stats __percpu *stats;

	struct mutex lock; /* guards the rest; taken before the session's locks */
	struct op_settings settings;
	struct op_session *session; /* NULL unless "buffer" is open */
	u32 no_mapping;		    /* the reader's last word on it */
};

#endif
