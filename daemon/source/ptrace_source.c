#include "daemon/source/ptrace_source.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include "daemon/arch/arch.h"
#include "daemon/source/ptrace_threads.h"
#include "daemon/source/tracee.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"
#include "libop/events/resolve.h"

/* Or a storm of signals or forks would keep us from everything else. */
#define MAX_STOPS_PER_DRAIN 1000

struct ptrace_source {
	struct source source; /* its descriptor is the timer */
	const struct source_config *config;
	traced_list threads;
	uint8_t *copy;
};

static uint64_t period_of(const struct ptrace_source *tracer)
{
	return tracer->config->events.items[0].count;
}

static void take_sample(struct ptrace_source *tracer, struct traced *thread,
			const struct tracee_registers *registers, const struct sink *sink)
{
	const struct stack_config *stacks = &tracer->config->stacks;
	struct raw_stack stack = { .user = { &registers->pc, 1, true },
				   .registers = registers->is_native ? registers->by_number : NULL,
				   .memory = tracer->copy };
	const struct sample sample = {
		op_monotonic_ns(),     registers->pc, (uint32_t)thread->tgid,
		(uint32_t)thread->tid, thread->cpu,   .stack = stacks->depth ? &stack : NULL
	};
	OP_AUTO_FREE char *name_path = op_format("/proc/%d/comm", thread->tid);
	OP_AUTO_FREE char *name = op_read_text(name_path);

	if (stacks->depth && registers->is_native)
		stack.memory_size = tracee_read(thread->tid, registers->by_number[arch_x86_64.sp],
						tracer->copy, stacks->copy_bytes);
	traced_update_mappings(&tracer->threads, thread, sample.time, sink);
	sink->change(sink->context, &(struct change){ CHANGE_NAME, sample.time, sample.tgid,
						      sample.tid, name ?: "" });
	thread->sampled_ns += thread->owed * period_of(tracer);
	for (; thread->owed; thread->owed--)
		sink->sample(sink->context, &sample);
}

static bool is_stop_signal(int number)
{
	return number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

/* Another thread's exec takes over the main one's ID, with a CPU time of its own. */
static void follow_exec(struct ptrace_source *tracer, pid_t tid)
{
	unsigned long former = (unsigned long)tid;

	ptrace(PTRACE_GETEVENTMSG, tid, NULL, &former);

	uint64_t sampled_ns = traced_find(&tracer->threads, (pid_t)former)->sampled_ns;

	traced_forget(&tracer->threads, (pid_t)former);
	vec_each(thread, &tracer->threads) {
		if (thread->tgid == tid)
			thread->code_hash = 0;
	}
	traced_find(&tracer->threads, tid)->sampled_ns = sampled_ns;
}

static void handle_stop(struct ptrace_source *tracer, pid_t tid, int status,
			const struct sink *sink)
{
	int event = status >> 16, number = WSTOPSIG(status);
	struct tracee_registers registers;

	if (event == PTRACE_EVENT_EXEC)
		follow_exec(tracer, tid);

	struct traced *thread = traced_find(&tracer->threads, tid);

	if ((!event || event == PTRACE_EVENT_STOP) && tracee_inspect(tid, &registers) &&
	    thread->owed && !registers.in_system_call)
		take_sample(tracer, thread, &registers, sink);
	thread->owed = 0;
	/* Job control has stopped it: it stays so, and we hear when it is continued. */
	if (event == PTRACE_EVENT_STOP && is_stop_signal(number))
		ptrace(PTRACE_LISTEN, tid, NULL, NULL);
	else
		ptrace(PTRACE_CONT, tid, NULL, (void *)(long)(event ? 0 : number));
}

static void handle_exit(struct ptrace_source *tracer, pid_t tid, const struct sink *sink)
{
	struct change change = { CHANGE_EXIT, op_monotonic_ns(),
				 (uint32_t)traced_find(&tracer->threads, tid)->tgid, (uint32_t)tid,
				 "" };

	sink->change(sink->context, &change);
	traced_forget(&tracer->threads, tid);
}

/* The end of the command itself is left for its parent's code to collect. */
static bool handle_next(struct ptrace_source *tracer, const struct sink *sink)
{
	siginfo_t info = { 0 };
	int status;

	if (waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) || !info.si_pid ||
	    (info.si_pid == tracer->config->pid && info.si_code != CLD_TRAPPED) ||
	    waitpid(info.si_pid, &status, WNOHANG | __WALL) <= 0)
		return false;
	if (WIFSTOPPED(status))
		handle_stop(tracer, info.si_pid, status, sink);
	else
		handle_exit(tracer, info.si_pid, sink);
	return true;
}

static void ptrace_drain(struct source *source, const struct sink *sink)
{
	struct ptrace_source *tracer = (struct ptrace_source *)source;
	uint64_t ticks;

	for (int i = 0; i < MAX_STOPS_PER_DRAIN && handle_next(tracer, sink); i++)
		;
	if (read(source->poll_fd, &ticks, sizeof(ticks)) < 0)
		return;
	vec_each(thread, &tracer->threads) {
		if (!thread->owed && traced_is_due(thread, period_of(tracer)))
			ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL);
	}
}

/* A little faster than the period, so that a thread's debt is paid off. */
static bool ptrace_enable(struct source *source, bool on, const struct sink *sink,
			  struct op_error *err)
{
	uint64_t tick_ns = on ? period_of((struct ptrace_source *)source) * 7 / 8 : 0;
	struct timespec tick = { (time_t)(tick_ns / OP_NS_PER_S), (long)(tick_ns % OP_NS_PER_S) };

	(void)sink;
	source->is_sampling = on;
	return !timerfd_settime(source->poll_fd, 0, &(struct itimerspec){ tick, tick }, NULL) ||
	       op_fail_errno(err, "cannot set a timer");
}

/* What is still traced goes on by itself when we exit. */
static void ptrace_close(struct source *source)
{
	struct ptrace_source *tracer = (struct ptrace_source *)source;

	op_close_at(&source->poll_fd);
	vec_free(&tracer->threads);
	free(tracer->copy);
	free(tracer);
}

static bool seize(struct source_config *config, struct op_error *err)
{
	const long options =
		PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC;
	struct op_event *event = config->events.items;

	if (!TRACEE_SUPPORTED)
		return op_fail(err,
			       "--source=ptrace works only on x86-64; use perf_events, as root");
	if (config->target != TARGET_COMMAND)
		return op_fail(
			err, "--source=ptrace samples a command that operf starts; give a command");
	if (config->cgroup || config->wants_cgroups)
		return op_fail(err, "--source=ptrace knows no cgroups; leave out --short-tasks and "
				    "--separate-cgroup");
	if (config->events.count != 1 || !op_event_is_clock(event) || !event->user)
		return op_fail(err, "--source=ptrace samples user mode by the timer; leave out the "
				    "other events");
	if (access("/proc/self/schedstat", R_OK))
		return op_fail(err, "--source=ptrace needs /proc/PID/schedstat; build the kernel "
				    "with CONFIG_SCHED_INFO");
	event->kernel = false;
	return !ptrace(PTRACE_SEIZE, config->pid, NULL, (void *)options) ||
	       op_fail(err,
		       "cannot trace the command: %s; kernel.yama.ptrace_scope must be 0 or 1, and "
		       "no debugger may be tracing operf",
		       strerror(errno));
}

struct source *ptrace_source_open(struct source_config *config, struct op_error *err)
{
	static const struct source_ops ops = { .name = "ptrace",
					       .enable = ptrace_enable,
					       .drain = ptrace_drain,
					       .close = ptrace_close };

	if (!seize(config, err))
		return NULL;

	struct ptrace_source *tracer = XNEW(struct ptrace_source);

	*tracer = (struct ptrace_source){
		.source = { .ops = &ops,
			    .poll_fd =
				    timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC) },
		.config = config,
		.copy = xmalloc(config->stacks.copy_bytes)
	};
	return &tracer->source;
}
