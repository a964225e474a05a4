/* Loading and mounting oprofile.ko, and undoing that. */
#ifndef UTILS_OPCONTROL_DRIVER_H
#define UTILS_OPCONTROL_DRIVER_H

#include "libop/base/error.h"

/* Does what is not done yet. */
bool driver_load(struct op_error *err);
bool driver_unload(struct op_error *err);

#endif
