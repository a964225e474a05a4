#include "daemon/source/driver_source.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/mman.h>

#include "daemon/source/driver_ring.h"
#include "daemon/source/driver_setup.h"
#include "daemon/source/proc_scan.h"
#include "daemon/source/sideband.h"
#include "libop/events/access.h"
#include "libop/oprofilefs.h"

struct driver_source {
	struct source source;
	const struct source_config *config;
	int buffer_fd;
	struct oprofile_status *status;
	struct oprofile_status seen;
	VEC(struct driver_ring) rings; /* by CPU */
	struct sideband sideband;
	bool scanned;
};

static void driver_close(struct source *source)
{
	struct driver_source *driver = (struct driver_source *)source;

	vec_each(ring, &driver->rings)
		driver_ring_unmap(ring);
	vec_free(&driver->rings);
	if (driver->status)
		munmap(driver->status, (size_t)getpagesize());
	op_close_at(&driver->buffer_fd);
	sideband_close(&driver->sideband);
	op_close_at(&source->poll_fd);
	free(driver);
}

/* For every CPU that is online now. */
static bool follow_cpus(struct driver_source *driver, struct op_error *err)
{
	op_cpu_list cpus = { 0 };
	bool ok = op_cpus_list(OP_CPUS_ONLINE, &cpus, err);

	for (uint32_t cpu = 0; ok && cpu < driver->rings.count; cpu++) {
		struct driver_ring *ring = &driver->rings.items[cpu];

		if (!ring->control &&
		    !driver_ring_map(ring, driver->buffer_fd, cpu, driver->seen.ring_bytes) &&
		    errno != ENODEV)
			ok = op_fail_errno(err, "cannot map the driver's buffer of CPU %u", cpu);
	}
	sideband_close(&driver->sideband);
	if (ok && !(sideband_open(&driver->sideband, &cpus, SIDEBAND_RING_BYTES,
				  driver->source.poll_fd) &&
		    sideband_follow(&driver->sideband, -1, false))) {
		op_perf_explain(errno, "for mappings", -1, err);
		ok = false;
	}
	vec_free(&cpus);
	return ok;
}

static bool open_buffer(struct driver_source *driver, struct op_error *err)
{
	driver->buffer_fd = driver_setup(driver->config, err);
	if (driver->buffer_fd < 0)
		return false;

	void *status = mmap(NULL, (size_t)getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED,
			    driver->buffer_fd, 0);

	if (status == MAP_FAILED)
		return op_fail_errno(err, "cannot map " OP_DRIVER_DIR "/buffer");
	driver->status = status;
	driver->seen = *driver->status;
	if (driver->seen.version != OPROFILE_ABI_VERSION)
		return op_fail(err,
			       "the loaded oprofile.ko has record version %u, not %d; load the one "
			       "of this release, or use --source=perf",
			       driver->seen.version, OPROFILE_ABI_VERSION);
	vec_extend(&driver->rings, driver->seen.cpu_limit);
	driver->source.poll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (epoll_ctl(driver->source.poll_fd, EPOLL_CTL_ADD, driver->buffer_fd,
		      &(struct epoll_event){ .events = EPOLLIN }))
		return op_fail_errno(err, "epoll");
	return follow_cpus(driver, err);
}

static bool driver_enable(struct source *source, bool on, const struct sink *sink,
			  struct op_error *err)
{
	(void)sink;
	if (op_driver_set("enable", on, err)) {
		source->is_sampling = on;
		return true;
	}
	if (err->errnum == ENOSPC)
		op_error_set(err,
			     "the events need more hardware counters than are free; choose fewer");
	return false;
}

/* Scripts may write to "enable" and "dump" behind our back. */
static struct oprofile_status take_news(struct driver_source *driver)
{
	/* Pairs with the driver's release of the news. */
	uint32_t news = __atomic_load_n(&driver->status->news, __ATOMIC_ACQUIRE);
	struct oprofile_status now = *driver->status;

	driver->status->news_seen = news;
	driver->source.is_sampling = now.enabled;
	driver->source.dump_requested |= now.dumps != driver->seen.dumps;
	driver->seen.dumps = now.dumps;
	return now;
}

/* A CPU's side band ends when it goes offline. */
static void follow_arrivals(struct driver_source *driver, const struct oprofile_status *now,
			    const struct sink *sink)
{
	struct op_error err;

	if (now->cpu_failures != driver->seen.cpu_failures)
		sink->lost(sink->context, DB_LOST_CPU_GAPS,
			   now->cpu_failures - driver->seen.cpu_failures);
	driver->seen.cpu_failures = now->cpu_failures;
	if (now->cpu_arrivals == driver->seen.cpu_arrivals)
		return;
	if (follow_cpus(driver, &err))
		driver->seen.cpu_arrivals = now->cpu_arrivals;
	sink->lost(sink->context, DB_LOST_MAP_RECORDS, 0);
}

static void driver_drain(struct source *source, const struct sink *sink)
{
	struct driver_source *driver = (struct driver_source *)source;
	struct oprofile_status now = take_news(driver);

	if (!driver->scanned)
		proc_scan_all(0, sink);
	driver->scanned = true;
	vec_each(ring, &driver->rings) {
		if (ring->control)
			driver_ring_mark(ring);
	}
	sideband_drain(&driver->sideband, sink);
	vec_each(ring, &driver->rings) {
		if (ring->control)
			driver_ring_drain(ring, driver->config->events.count, sink);
	}
	follow_arrivals(driver, &now, sink);
}

static void driver_note_unplaced(struct source *source, uint64_t count)
{
	((struct driver_source *)source)->status->no_mapping += (uint32_t)count;
}

struct source *driver_source_open(const struct source_config *config, struct op_error *err)
{
	static const struct source_ops ops = { .name = DRIVER_SOURCE_NAME,
					       .enable = driver_enable,
					       .drain = driver_drain,
					       .note_unplaced = driver_note_unplaced,
					       .copy_stats = driver_copy_stats,
					       .close = driver_close };
	struct driver_source *driver = XNEW(struct driver_source);

	*driver = (struct driver_source){ .source = { .ops = &ops, .poll_fd = -1 },
					  .config = config,
					  .buffer_fd = -1 };
	if (open_buffer(driver, err))
		return &driver->source;
	driver_close(&driver->source);
	return NULL;
}
