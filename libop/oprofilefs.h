/* The kernel driver's file system, as the tools use it; see doc/driver.md. */
#ifndef OP_OPROFILEFS_H
#define OP_OPROFILEFS_H

#include <stdint.h>

#include "libop/base/error.h"

#define OP_DRIVER_DIR "/dev/oprofile"

bool op_driver_is_mounted(void);

/* Whether it samples by the timer, whatever the hardware has. */
bool op_driver_is_timer_only(void);

/* `name` is a path below the directory. */
bool op_driver_set(const char *name, uint64_t value, struct op_error *err);

#endif
