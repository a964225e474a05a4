/* Notices CPU hotplug, which ends a CPU's perf events without a word. */
#ifndef DAEMON_SOURCE_CPU_WATCH_H
#define DAEMON_SOURCE_CPU_WATCH_H

#include <stdbool.h>
#include <stdint.h>

struct cpu_watch {
	long long device_events; /* the kernel's count of them */
	uint32_t fingerprint;
};

/* Since the last call. It sees a CPU that went offline and came back in between, too. */
bool cpu_watch_changed(struct cpu_watch *watch);

#endif
