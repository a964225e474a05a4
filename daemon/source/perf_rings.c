#include "daemon/source/perf_rings.h"

#include <errno.h>
#include <inttypes.h>

#include "daemon/source/perf_parse.h"
#include "libop/events/access.h"

#define MAX_RING_BYTES ((size_t)1 << 30)

/* What a ring must hold of samples with stacks, for the time that we may be kept waiting. */
#define MIN_HELD_MS 24
#define MIN_HELD_SAMPLES 8
#define MIN_LOWERED_HZ 97
#define MIN_COPY_BYTES 512

static struct perf_set_size wanted_size(const struct source_config *config, size_t cpu_count)
{
	const struct op_buffer_sizes *sizes = &config->buffers;
	size_t sample_bytes = source_sample_bytes(config, PERF_SAMPLE_BYTES);
	uint64_t bytes = OP_MAX(sizes->total_words * 8 / OP_MAX(cpu_count, 1),
				sizes->cpu_samples * sample_bytes);
	struct perf_set_size size = { .ring_bytes = (size_t)getpagesize(),
				      .wakeup_share = config->stacks.depth ? 0.125 : 0.25 };

	bytes = bytes ?: source_ring_bytes(config, PERF_SAMPLE_BYTES);
	while (size.ring_bytes < bytes && size.ring_bytes < MAX_RING_BYTES)
		size.ring_bytes *= 2;
	if (sizes->watershed_words)
		size.wakeup_share =
			1 - (double)sizes->watershed_words /
				    (double)(sizes->total_words ?: OP_DEFAULT_BUFFER_WORDS);
	return size;
}

static uint64_t samples_held(const struct source_config *config, size_t ring_bytes)
{
	return ring_bytes / source_sample_bytes(config, PERF_SAMPLE_BYTES);
}

static void lower_default_rate(struct source_config *config, size_t ring_bytes,
			       const struct op_notifier *notifier)
{
	uint64_t hz =
		OP_MAX(samples_held(config, ring_bytes) * 1000 / MIN_HELD_MS / config->events.count,
		       MIN_LOWERED_HZ) |
		1;

	vec_each(event, &config->events) {
		if (!event->has_default_rate || hz >= event->rate)
			continue;
		event->count = event->count * event->rate / hz;
		event->rate = hz;
		op_notify(notifier,
			  "sampling %s at %" PRIu64 " Hz, so that whole stacks fit the buffers",
			  event->name, hz);
	}
}

static void lower_copy(struct source_config *config, size_t ring_bytes,
		       const struct op_notifier *notifier)
{
	uint64_t needed = OP_MAX(source_rate(config) * MIN_HELD_MS / 1000, MIN_HELD_SAMPLES);
	uint32_t *bytes = &config->stacks.copy_bytes, before = *bytes;

	/* A size that the user chose gives way only if the ring could hardly hold a sample. */
	if (config->stacks.copy_is_chosen)
		needed = 2;
	while (*bytes >= 2 * MIN_COPY_BYTES && samples_held(config, ring_bytes) < needed)
		*bytes = *bytes / 16 * 8;
	if (*bytes != before)
		op_notify(notifier,
			  "copying %u bytes of each stack, not %u, to fit the buffers; deeper "
			  "stacks are cut",
			  *bytes, before);
}

static bool try_rings(struct perf_set *samples, struct sideband *sideband, const op_cpu_list *cpus,
		      struct perf_set_size size, int epoll_fd)
{
	if (!sideband_open(sideband, cpus, OP_MIN(SIDEBAND_RING_BYTES, size.ring_bytes), epoll_fd))
		return false;
	if (perf_set_open(samples, cpus, size, epoll_fd))
		return true;

	int errnum = errno;

	sideband_close(sideband);
	errno = errnum;
	return false;
}

static bool explain(int errnum, struct op_error *err)
{
	if (errnum == EPERM || errnum == ENOMEM)
		return op_fail(
			err, "cannot map sample buffers: the locked-memory limit is used up; raise "
			     "ulimit -l or kernel.perf_event_mlock_kb, or end other profilers");
	op_perf_explain(errnum, "buffer", 0, err);
	return false;
}

bool perf_rings_open(struct source_config *config, struct perf_set *samples,
		     struct sideband *sideband, int epoll_fd, const struct op_notifier *notifier,
		     struct op_error *err)
{
	/* A task's events can be opened on a CPU that is offline, and wait for it. A CPU's own
	 * cannot. */
	const char *list = config->target == TARGET_SYSTEM || config->cgroup ? OP_CPUS_ONLINE
									     : OP_CPUS_PRESENT;
	op_cpu_list cpus = { 0 };
	bool ok = op_cpus_list(list, &cpus, err);
	struct perf_set_size size = wanted_size(config, cpus.count);
	size_t wanted_bytes = size.ring_bytes;

	while (ok && !try_rings(samples, sideband, &cpus, size, epoll_fd)) {
		if ((errno != EPERM && errno != ENOMEM) || size.ring_bytes == (size_t)getpagesize())
			ok = explain(errno, err);
		size.ring_bytes /= 2;
	}
	vec_free(&cpus);
	/* With stacks we ask for plenty, and less is worth a word only if it is not enough. */
	if (ok && size.ring_bytes < wanted_bytes &&
	    (!config->stacks.depth || config->buffers.total_words ||
	     samples_held(config, size.ring_bytes) < source_rate(config) * MIN_HELD_MS / 1000))
		op_notify(notifier,
			  "sample buffers are %zu KiB a CPU, not %zu, to fit the locked-memory "
			  "limit (ulimit -l)",
			  size.ring_bytes / 1024, wanted_bytes / 1024);
	if (ok && config->stacks.depth) {
		lower_default_rate(config, size.ring_bytes, notifier);
		lower_copy(config, size.ring_bytes, notifier);
	}
	return ok;
}
