#include "daemon/source/cpu_watch.h"

#include "libop/base/file.h"
#include "libop/base/index.h"
#include "libop/base/text.h"
#include "libop/cpu.h"

/* Each time a CPU comes online it gets a new topology directory, with a new inode. */
static uint32_t take_fingerprint(void)
{
	op_cpu_list cpus = { 0 };
	struct op_error err;
	uint32_t hash = 0;

	op_cpus_list(OP_CPUS_ONLINE, &cpus, &err);
	vec_each(cpu, &cpus) {
		OP_AUTO_FREE char *path = op_format("/sys/devices/system/cpu/cpu%d/topology", *cpu);
		struct stat status;

		hash = op_hash_mix(hash, stat(path, &status) ? (uint64_t)*cpu : status.st_ino);
	}
	vec_free(&cpus);
	return hash;
}

bool cpu_watch_changed(struct cpu_watch *watch)
{
	struct cpu_watch before = *watch;

	watch->device_events = op_read_number("/sys/kernel/uevent_seqnum", -1);
	if (watch->device_events != before.device_events)
		watch->fingerprint = take_fingerprint();
	return watch->fingerprint != before.fingerprint;
}
