#include "daemon/source/sideband.h"

#include <errno.h>
#include <limits.h>

#include "daemon/source/perf_parse.h"
#include "libop/base/clock.h"

/* Early, since the files that the records name may not be there for long. */
#define WAKEUP_SHARE 0.125

#define LARGEST_RECORD (PATH_MAX + 128)

bool sideband_open(struct sideband *sideband, const op_cpu_list *cpus, size_t ring_bytes,
		   int epoll_fd)
{
	*sideband = (struct sideband){ 0 };
	return perf_set_open(&sideband->set, cpus,
			     (struct perf_set_size){ ring_bytes, WAKEUP_SHARE }, epoll_fd);
}

void sideband_close(struct sideband *sideband)
{
	vec_each(waiting, &sideband->waiting)
		free((char *)waiting->change.name);
	vec_free(&sideband->waiting);
	perf_set_close(&sideband->set);
}

bool sideband_follow(struct sideband *sideband, pid_t tid, bool from_exec)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_CHANGE_FIELDS,
		.sample_id_all = 1,
		.disabled = from_exec,
		.enable_on_exec = from_exec,
		.inherit = tid >= 0,
		.exclude_kernel = 1,
		.mmap = 1,
		.mmap2 = 1,
		.build_id = !sideband->no_build_ids,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
	};

	if (perf_set_add(&sideband->set, attr, tid, 0))
		return true;
	if (errno != EINVAL || sideband->no_build_ids)
		return false;
	sideband->no_build_ids = true;
	return sideband_follow(sideband, tid, from_exec);
}

/* Returns whether the ring was so full that it may have overflowed. */
static bool read_ring(struct sideband *sideband, struct perf_ring *ring)
{
	const struct perf_event_header *record;
	struct change change;

	perf_ring_mark(ring);

	bool was_full = ring->mark - ring->tail + LARGEST_RECORD > ring->size;

	while ((record = perf_ring_next(ring, sideband->set.spare))) {
		if (perf_parse_change(record, &change)) {
			change.name = xstrdup(change.name);
			vec_push(&sideband->waiting,
				 (struct waiting_change){ change, sideband->arrivals++ });
		} else {
			sideband->set.losses_in_records +=
				record->type == PERF_RECORD_LOST ? perf_parse_lost(record) : 1;
		}
	}
	return was_full;
}

static bool read_rings(struct sideband *sideband)
{
	bool was_full = false;

	vec_each(ring, &sideband->set.rings)
		was_full |= read_ring(sideband, ring);
	return was_full;
}

bool sideband_saw_fork(struct sideband *sideband, pid_t tid)
{
	read_rings(sideband);
	vec_each(waiting, &sideband->waiting) {
		if (waiting->change.kind == CHANGE_FORK && waiting->change.tid == (uint32_t)tid)
			return true;
	}
	return false;
}

static int compare_by_time(const void *left, const void *right)
{
	const struct waiting_change *a = left, *b = right;

	return OP_COMPARE(a->change.time, b->change.time) ?: OP_COMPARE(a->arrival, b->arrival);
}

void sideband_drain(struct sideband *sideband, const struct sink *sink)
{
	/*
	 * A record from after this instant waits for the next drain: the one that caused it, such
	 * as the fork before an exec, may have gone into a ring that we had read by then.
	 */
	uint64_t horizon = op_monotonic_ns();
	uint64_t lost = perf_set_new_losses(&sideband->set, read_rings(sideband));
	size_t kept = 0;

	vec_sort(&sideband->waiting, compare_by_time);
	vec_each(waiting, &sideband->waiting) {
		if (waiting->change.time > horizon) {
			sideband->waiting.items[kept++] = *waiting;
			continue;
		}
		sink->change(sink->context, &waiting->change);
		free((char *)waiting->change.name);
	}
	sideband->waiting.count = kept;
	if (lost)
		sink->lost(sink->context, DB_LOST_MAP_RECORDS, lost);
}
