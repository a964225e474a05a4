/* Which source to use. */
#ifndef DAEMON_SOURCE_CHOICE_H
#define DAEMON_SOURCE_CHOICE_H

#include "daemon/source/source.h"
#include "libop/events/resolve.h"

/* What the source that `kind` stands for can sample. */
bool source_probe_machine(enum op_source_kind kind, struct op_event_machine *machine,
			  struct op_error *err);

/* Left to choose, it takes the driver if that is mounted and works. `config` must outlive it. */
struct source *source_open(struct source_config *config, const struct op_notifier *notifier,
			   struct op_error *err);

#endif
