#include "daemon/source/ptrace_threads.h"

#include <fcntl.h>
#include <libiberty/hashtab.h>

#include "daemon/source/proc_scan.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"
#include "libop/base/index.h"

/* The kernel counts CPU time in ticks, so this much is paid off one sample at a time. */
#define USUAL_DEBT_NS (10 * OP_NS_PER_MS)

struct traced *traced_find(traced_list *threads, pid_t tid)
{
	vec_each(thread, threads) {
		if (thread->tid == tid)
			return thread;
	}
	return vec_push(threads, (struct traced){ tid, proc_tgid_of(tid) });
}

void traced_forget(traced_list *threads, pid_t tid)
{
	struct traced *thread = traced_find(threads, tid);

	*thread = threads->items[--threads->count];
}

static char *read_task_file(const struct traced *thread, const char *name)
{
	OP_AUTO_FREE char *path = op_format("/proc/%d/task/%d/%s", thread->tgid, thread->tid, name);

	return op_read_text(path);
}

bool traced_is_due(struct traced *thread, uint64_t period_ns)
{
	OP_AUTO_FREE char *times = read_task_file(thread, "schedstat");
	uint64_t used_ns = times ? strtoull(times, NULL, 10) : 0;

	if (used_ns < thread->sampled_ns + thread->system_ns + period_ns)
		return false;

	OP_AUTO_FREE char *status = read_task_file(thread, "stat");

	thread->system_ns = proc_ticks_ns(proc_stat_field(status, PROC_STAT_SYSTEM_TIME));
	if (*proc_stat_field(status, PROC_STAT_STATE) != 'R' ||
	    used_ns < thread->sampled_ns + thread->system_ns + period_ns)
		return false;

	uint64_t debt_ns = used_ns - thread->system_ns - thread->sampled_ns;

	thread->cpu = (uint32_t)strtoul(proc_stat_field(status, PROC_STAT_CPU), NULL, 10);
	/* If we have been kept waiting, one stop must stand for several samples. */
	thread->owed = 1 + (debt_ns - OP_MIN(debt_ns, USUAL_DEBT_NS)) / period_ns;
	return true;
}

static uint32_t hash_code_mappings(const struct traced *thread)
{
	OP_AUTO_FREE char *path = op_format("/proc/%d/maps", thread->tid);
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };
	uint32_t hash = 0;

	if (!op_read_file(AT_FDCWD, path, PROC_MAX_MAPS_BYTES, &text))
		return 1;
	for (char *rest = (char *)text.items, *line; (line = strsep(&rest, "\n"));) {
		const char *permissions = strchr(line, ' ');

		if (permissions && memchr(permissions, 'x', strnlen(permissions, 4)))
			hash = op_hash_mix(hash, htab_hash_string(line));
	}
	return hash | 1;
}

static void pass_mappings(void *context, const struct change *change)
{
	const struct sink *sink = context;

	if (change->kind == CHANGE_MAP)
		sink->change(sink->context, change);
}

/* There is no record of a dlopen, so they are read at every sample. */
void traced_update_mappings(traced_list *threads, struct traced *thread, uint64_t time,
			    const struct sink *sink)
{
	const struct sink only_mappings = { .change = pass_mappings, .context = (void *)sink };
	uint32_t hash = hash_code_mappings(thread), known = thread->code_hash;

	if (hash == known)
		return;
	vec_each(other, threads) {
		if (other->tgid == thread->tgid) {
			known = known ?: other->code_hash;
			other->code_hash = hash;
		}
	}
	if (hash != known)
		proc_scan_process(thread->tgid, time, known ? &only_mappings : sink);
}
