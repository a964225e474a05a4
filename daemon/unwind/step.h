/* The ways from a frame to its caller's. One that fails leaves the frame as it was. */
#ifndef DAEMON_UNWIND_STEP_H
#define DAEMON_UNWIND_STEP_H

#include "daemon/unwind/rules.h"

/* By a simple or a complex rule. */
bool step_by_rule(const struct arch *arch, const struct rule *rule, struct frame *frame);

/* By the record of {caller's frame pointer, return address} that the frame pointer points at. */
bool step_by_frame_pointer(const struct arch *arch, struct frame *frame);

/* Whether the rule shows that the frame pointer points at such a record of this frame. */
bool rule_has_frame_record(const struct arch *arch, const struct rule *rule);

#endif
