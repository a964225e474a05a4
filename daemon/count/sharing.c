#include "daemon/count/sharing.h"

static struct op_event_times times_of(const struct source *source, uint32_t event)
{
	return source->ops->times ? source->ops->times(source, event)
				  : (struct op_event_times){ 0 };
}

void sharing_restart(struct sharing *sharing)
{
	for (uint32_t i = 0; i < sharing->events->count; i++)
		sharing->before[i] = times_of(sharing->source, i);
}

void sharing_note(struct sharing *sharing, struct db_run *run)
{
	run->sharings.count = 0;
	for (uint32_t i = 0; i < sharing->events->count; i++) {
		const struct op_event *event = &sharing->events->items[i];
		struct op_event_times now = times_of(sharing->source, i);
		struct op_event_times *before = &sharing->before[i];

		/* After CPU hotplug the events are new ones. */
		if (now.enabled_ns < before->enabled_ns)
			*before = (struct op_event_times){ 0 };
		now.enabled_ns -= before->enabled_ns;
		now.running_ns -= before->running_ns;

		struct db_sharing noted = { "", event->count, event->unit_mask,
					    (uint64_t)(op_times_missed_share(now) * DB_PPM) };

		memcpy(noted.name, event->name, sizeof(noted.name));
		if (noted.missed_ppm)
			vec_push(&run->sharings, noted);
	}
}
