#include "libop/events/access.h"

#include <errno.h>
#include <glob.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "libop/base/file.h"

#define SYSCTL_DIR "/proc/sys/kernel/"

int op_perf_open(struct perf_event_attr *attr, pid_t tid, int cpu)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

int op_perf_open_cgroup(struct perf_event_attr *attr, int cgroup_fd, int cpu)
{
	attr->size = sizeof(*attr);
	return (int)syscall(SYS_perf_event_open, attr, cgroup_fd, cpu, -1,
			    PERF_FLAG_FD_CLOEXEC | PERF_FLAG_PID_CGROUP);
}

int op_perf_probe(uint32_t type, uint64_t config, bool kernel)
{
	struct perf_event_attr attr = {
		.type = type,
		.config = config,
		.sample_period = 1000000,
		.disabled = 1,
		.exclude_kernel = !kernel,
	};
	OP_AUTO_CLOSE int fd = op_perf_open(&attr, 0, -1);

	return fd < 0 ? errno : 0;
}

static bool lists_core_pmu(void)
{
	glob_t found;
	bool listed = !glob(OP_CORE_PMUS, GLOB_BRACE, NULL, &found);

	globfree(&found);
	return listed;
}

bool op_perf_has_counters(void)
{
	/* Some PMUs cannot tell the modes apart, and refuse an event for one of them. */
	if (!op_perf_probe(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, true))
		return true;

	int errnum = op_perf_probe(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, false);

	return errnum == EACCES || errnum == EPERM ? lists_core_pmu() : !errnum;
}

uint64_t op_perf_max_rate(void)
{
	long long rate = op_read_number(SYSCTL_DIR "perf_event_max_sample_rate", 100000);

	return (uint64_t)OP_MAX(rate, 1);
}

static int paranoid_level(void)
{
	return (int)op_read_number(SYSCTL_DIR "perf_event_paranoid", 2);
}

static bool has_admin_capability(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	return !syscall(SYS_capget, &header, sets) &&
	       sets[0].effective & CAP_TO_MASK(CAP_SYS_ADMIN);
}

static void explain_refusal(int errnum, pid_t tid, struct op_error *err)
{
	int level = paranoid_level();
	int needed = tid < 0 ? 0 : 2;
	bool filtered = prctl(PR_GET_SECCOMP) > 0;
	bool may_profile_self = !op_perf_probe(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, false);

	/* The paranoid level answers EACCES; seccomp filters answer EPERM or ENOSYS. */
	if (filtered && errnum != EACCES && !may_profile_self)
		op_error_set(
			err,
			"perf_event_open is blocked by a seccomp filter, as in a container; "
			"start the container with --cap-add SYS_ADMIN, or profile from the host");
	else if (errnum == ENOSYS)
		op_error_set(
			err,
			"this kernel has no perf_event_open; build it with CONFIG_PERF_EVENTS");
	else if (level > needed && !has_admin_capability())
		op_error_set(err,
			     "no permission to profile%s: kernel.perf_event_paranoid is %d; run as "
			     "root, or allow it with \"sudo sysctl kernel.perf_event_paranoid=%d\"",
			     tid < 0 ? " the whole system" : "", level, needed);
	else if (tid > 0 && may_profile_self)
		op_error_set(err,
			     "no permission to profile process %d: it is another user's, or "
			     "privileged; run as root",
			     tid);
	else
		op_error_set(err,
			     "perf_event_open was refused by a security module or a container's "
			     "limits; profile as root on the host");
}

void op_perf_explain(int errnum, const char *event_name, pid_t tid, struct op_error *err)
{
	switch (errnum) {
	case EACCES:
	case EPERM:
	case ENOSYS:
		explain_refusal(errnum, tid, err);
		if (!tid)
			op_error_set(err,
				     "%s; or use operf --source=ptrace COMMAND, which needs no "
				     "permission",
				     err->text);
		break;
	case ENOENT:
	case EOPNOTSUPP:
	case EINVAL:
		op_error_set(
			err,
			"event %s: this machine cannot sample it (%s); ophelp lists those it can",
			event_name, strerror(errnum));
		break;
	case ESRCH:
		op_error_set(err, "process %d: there is no such process; check the ID with ps",
			     tid);
		break;
	case EMFILE:
		op_error_set(err,
			     "out of file descriptors: each thread needs one for every event and "
			     "CPU; raise the hard limit (ulimit -Hn), or profile system-wide");
		break;
	default:
		op_error_set(err, "event %s: perf_event_open: %s", event_name, strerror(errnum));
	}
	err->errnum = errnum;
}

bool op_perf_narrow_modes(op_events *events, pid_t tid, const struct op_notifier *notifier,
			  struct op_error *err)
{
	int errnum = op_perf_probe(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, false);
	bool narrowed = false;

	if (errnum) {
		op_perf_explain(errnum, events->items[0].name, tid, err);
		return false;
	}
	if (tid < 0 || !op_perf_probe(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, true))
		return true;
	vec_each(event, events) {
		if (!event->user)
			return op_fail(
				err,
				"event %s: no permission to sample the kernel, since "
				"kernel.perf_event_paranoid is %d; run as root, or set it to 1",
				event->name, paranoid_level());
		narrowed |= event->kernel;
		event->kernel = false;
	}
	if (narrowed)
		op_notify(notifier,
			  "measuring user mode only, since kernel.perf_event_paranoid is %d; "
			  "root sees the kernel too",
			  paranoid_level());
	return true;
}

/* The kernel refuses a member that its group has no counter for. */
bool op_perf_events_fit(const op_events *events)
{
	VEC(int) fds = { 0 };
	bool fit = true;

	vec_each(event, events) {
		struct perf_event_attr attr = op_perf_attr_of(event);

		if (event->type == PERF_TYPE_SOFTWARE)
			continue;
		attr.size = sizeof(attr);
		attr.disabled = !fds.count;

		int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1,
				      fds.count ? fds.items[0] : -1, PERF_FLAG_FD_CLOEXEC);

		if (fd >= 0)
			vec_push(&fds, fd);
		else
			fit &= !fds.count || errno != EINVAL;
	}
	vec_each(fd, &fds)
		close(*fd);
	vec_free(&fds);
	return fit;
}
