#include "daemon/source/perf_set.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <time.h>

#include "libop/events/access.h"

#define TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint64_t lost;
};

static bool add_ring(struct perf_set *set, int cpu, struct perf_set_size size, int epoll_fd)
{
	struct epoll_event readable = { .events = EPOLLIN };
	struct perf_ring ring;

	if (!perf_ring_open(&ring, cpu, size.ring_bytes,
			    (size_t)((double)size.ring_bytes * size.wakeup_share)))
		return false;
	vec_push(&set->rings, ring);
	return !epoll_ctl(epoll_fd, EPOLL_CTL_ADD, ring.fd, &readable);
}

bool perf_set_open(struct perf_set *set, const op_cpu_list *cpus, struct perf_set_size size,
		   int epoll_fd)
{
	*set = (struct perf_set){ .spare = xmalloc(PERF_RECORD_MAX_BYTES) };
	op_core_pmus_load(&set->pmus, "");
	vec_each(cpu, cpus) {
		if (!add_ring(set, *cpu, size, epoll_fd)) {
			int errnum = errno;

			perf_set_close(set);
			errno = errnum;
			return false;
		}
	}
	return true;
}

void perf_set_close(struct perf_set *set)
{
	vec_each(member, &set->members)
		op_close_at(&member->fd);
	vec_each(ring, &set->rings)
		perf_ring_close(ring);
	vec_free(&set->members);
	vec_free(&set->rings);
	op_core_pmus_free(&set->pmus);
	free(set->spare);
	set->spare = NULL;
}

static int open_for(const struct perf_set *set, struct perf_event_attr *attr, pid_t tid, int cpu)
{
	if (!set->cgroup)
		return op_perf_open(attr, tid, cpu);

	OP_AUTO_CLOSE int cgroup_fd = open(set->cgroup, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return cgroup_fd < 0 ? -1 : op_perf_open_cgroup(attr, cgroup_fd, cpu);
}

static int open_event(struct perf_set *set, struct perf_event_attr attr, pid_t tid, int cpu)
{
	attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;
	attr.read_format = TIMES | (set->cannot_read_losses ? 0 : PERF_FORMAT_LOST);

	int fd = open_for(set, &attr, tid, cpu);

	/* What a CPU can do precisely is learnt only by asking. */
	while (fd < 0 && attr.precise_ip) {
		attr.precise_ip--;
		fd = open_for(set, &attr, tid, cpu);
	}
	if (fd >= 0 || errno != EINVAL || set->cannot_read_losses)
		return fd;
	attr.read_format = TIMES;
	fd = open_for(set, &attr, tid, cpu);
	set->cannot_read_losses = fd >= 0;
	return fd;
}

bool perf_set_add(struct perf_set *set, struct perf_event_attr attr, pid_t tid, uint32_t tag)
{
	vec_each(ring, &set->rings) {
		struct perf_event_attr adapted = attr;

		if (!op_core_pmus_adapt(&set->pmus, ring->cpu, &adapted)) {
			set->misses_cores = true;
			continue;
		}

		OP_AUTO_CLOSE int fd = open_event(set, adapted, tid, ring->cpu);
		uint64_t id;

		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) ||
		    ioctl(fd, PERF_EVENT_IOC_ID, &id))
			return false;
		vec_push(&set->members, (struct perf_member){ id, op_take_fd(&fd), tag });
	}
	return true;
}

bool perf_set_enable(struct perf_set *set, bool on, struct op_error *err)
{
	vec_each(member, &set->members) {
		if (ioctl(member->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
			return op_fail_errno(err, "cannot %s sampling", on ? "start" : "stop");
	}
	return true;
}

const struct perf_member *perf_set_member(const struct perf_set *set, uint64_t id)
{
	size_t after = vec_upper_bound(&set->members, id, id);

	return after && set->members.items[after - 1].id == id ? &set->members.items[after - 1]
							       : NULL;
}

static struct reading read_member(const struct perf_member *member)
{
	struct reading reading = { 0 };

	return read(member->fd, &reading, sizeof(reading)) > 0 ? reading : (struct reading){ 0 };
}

uint64_t perf_set_count(const struct perf_set *set, uint32_t tag)
{
	uint64_t total = 0;

	vec_each(member, &set->members)
		total += member->tag == tag ? read_member(member).count : 0;
	return total;
}

struct op_event_times perf_set_times(const struct perf_set *set, uint32_t tag, bool by_task)
{
	struct op_event_times times = { 0 };

	vec_each(member, &set->members) {
		struct reading reading =
			member->tag == tag ? read_member(member) : (struct reading){ 0 };

		times.enabled_ns += reading.enabled_ns;
		times.running_ns += reading.running_ns;
	}
	/* A task's event on one CPU counts as enabled while the task runs on any. */
	times.enabled_ns /= by_task ? OP_MAX(set->rings.count, 1) : 1;
	return times;
}

uint64_t perf_set_new_losses(struct perf_set *set, bool ask)
{
	uint64_t before = set->losses_told, in_events = 0;

	if (ask) {
		vec_each(member, &set->members)
			in_events += read_member(member).lost;
	}
	set->losses_told = OP_MAX(before, OP_MAX(in_events, set->losses_in_records));
	return set->losses_told - before;
}
