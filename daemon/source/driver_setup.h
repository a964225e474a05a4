/* Programs oprofile.ko through its files, and opens its buffer. */
#ifndef DAEMON_SOURCE_DRIVER_SETUP_H
#define DAEMON_SOURCE_DRIVER_SETUP_H

#include "daemon/source/source.h"

/* The descriptor, or -1. If another reader has the buffer, the error is EBUSY. */
int driver_setup(const struct source_config *config, struct op_error *err);

/* Copies the driver's statistics into the current session, where old scripts look for them. */
void driver_copy_stats(const struct db_dir *dir);

#endif
