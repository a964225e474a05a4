/* The events that the kernel lists for the CPU's cores, which is all there is for a very new CPU.
 */
#ifndef OP_EVENTS_SYSFS_H
#define OP_EVENTS_SYSFS_H

#include "libop/events/native.h"

/* Adds those whose names are new. `root` is in front of /sys; "" but in tests. */
void op_sysfs_events_load(op_native_events *events, const char *root);

#endif
