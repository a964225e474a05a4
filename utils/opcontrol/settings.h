/* Laying typed settings over the saved ones, and showing the result. */
#ifndef UTILS_OPCONTROL_SETTINGS_H
#define UTILS_OPCONTROL_SETTINGS_H

#include "libop/events/event.h"
#include "libop/settings/daemonrc.h"
#include "utils/opcontrol/options.h"

/* Checks them all, so that nothing is saved that a daemon could not start with. */
bool settings_apply(struct op_daemonrc *settings, const struct typed_settings *typed,
		    struct op_error *err);

/* The events as they would be sampled on this machine. */
bool settings_resolve_events(const struct op_daemonrc *settings, op_events *events,
			     struct op_error *err);

/* The lines of --status after the daemon's. */
void settings_print(const struct op_daemonrc *settings);

#endif
