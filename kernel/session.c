// SPDX-License-Identifier: GPL-2.0
#include "session.h"

#include <linux/cpu.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "counter.h"

#define MAX_RING_BYTES SZ_1G

void op_session_announce(struct op_session *session, u32 *counter)
{
	struct oprofile_status *status = session->status;

	spin_lock(&session->status_lock);
	if (counter)
		WRITE_ONCE(*counter, *counter + 1);
	WRITE_ONCE(status->enabled, session->enabled);
	/* Pairs with the reader's acquire: it sees the change that it is woken for. */
	smp_store_release(&status->news, status->news + 1);
	spin_unlock(&session->status_lock);
	wake_up_interruptible(&session->readers);
}

static void wake_readers(struct irq_work *work)
{
	wake_up_interruptible(&container_of(work, struct op_session, wakeup)->readers);
}

static void release_events(struct op_cpu *cpu)
{
	int i;

	for (i = 0; cpu && i < OPROFILE_COUNTERS; i++) {
		if (cpu->events[i])
			perf_event_release_kernel(cpu->events[i]);
		cpu->events[i] = NULL;
	}
}

/* A pinned event that finds no counter fails only by its state. */
static int switch_events(struct op_cpu *cpu, bool on)
{
	int i;

	for (i = 0; cpu && i < OPROFILE_COUNTERS; i++) {
		if (!cpu->events[i])
			continue;
		if (on)
			perf_event_enable(cpu->events[i]);
		else
			perf_event_disable(cpu->events[i]);
		if (on && READ_ONCE(cpu->events[i]->state) == PERF_EVENT_STATE_ERROR)
			return -ENOSPC;
	}
	return 0;
}

static struct op_cpu *make_cpu(struct op_session *session, unsigned int number)
{
	struct op_cpu *cpu = kzalloc_node(sizeof(*cpu), GFP_KERNEL, cpu_to_node(number));

	if (!cpu || op_ring_init(&cpu->ring, session->ring_bytes)) {
		kfree(cpu);
		return NULL;
	}
	cpu->session = session;
	/* Pairs with the acquire in op_session_cpu(). */
	smp_store_release(&session->cpus[number], cpu);
	return cpu;
}

static int set_up_cpu(struct op_session *session, unsigned int number)
{
	struct op_cpu *cpu = session->cpus[number] ?: make_cpu(session, number);
	int i;

	if (!cpu)
		return -ENOMEM;
	for (i = 0; i < OPROFILE_COUNTERS; i++) {
		struct perf_event *event;

		if (!session->attrs[i].sample_period)
			continue;
		event = perf_event_create_kernel_counter(&session->attrs[i], number, NULL,
							 op_take_sample, cpu);
		if (IS_ERR(event))
			return PTR_ERR(event);
		cpu->events[i] = event;
	}
	return session->enabled ? switch_events(cpu, true) : 0;
}

/* Returns the first error. A CPU that has gone again will arrive again. */
static int set_up_arrived_cpus(struct op_session *session)
{
	unsigned int number;
	int first_error = 0, error;

	mutex_lock(&session->events_lock);
	for_each_possible_cpu(number) {
		if (!cpumask_test_and_clear_cpu(number, &session->arrived))
			continue;
		release_events(session->cpus[number]);
		error = set_up_cpu(session, number);
		if (error && error != -ENODEV) {
			first_error = first_error ?: error;
			op_session_announce(session, &session->status->cpu_failures);
		}
		op_session_announce(session, &session->status->cpu_arrivals);
	}
	mutex_unlock(&session->events_lock);
	return first_error;
}

static void work_on_hotplug(struct work_struct *work)
{
	set_up_arrived_cpus(container_of(work, struct op_session, hotplug_work));
}

/*
 * Not here, under the hotplug lock: making or releasing a software event takes that lock. Nothing
 * is needed when a CPU leaves, since perf's core ends its events.
 */
static int cpu_arrives(unsigned int number, struct hlist_node *node)
{
	struct op_session *session = container_of(node, struct op_session, hotplug_node);

	cpumask_set_cpu(number, &session->arrived);
	queue_work(system_highpri_wq, &session->hotplug_work);
	return 0;
}

static int size_rings(struct op_session *session, const struct op_settings *settings)
{
	const struct op_backtrace deepest = { OPROFILE_MAX_DEPTH, session->backtrace.stack_limit };
	u64 bytes = max3(div_u64(settings->buffer_size * 8, num_online_cpus()),
			 settings->cpu_buffer_size * sizeof(struct oprofile_sample),
			 4ULL * op_backtrace_max_bytes(&deepest));

	if (settings->buffer_watershed >= settings->buffer_size)
		return -EINVAL;
	if (bytes > MAX_RING_BYTES)
		return -ENOMEM;
	session->ring_bytes = roundup_pow_of_two(bytes);
	/* Refused here, or the allocation would wake the out-of-memory killer. */
	if ((u64)(session->ring_bytes >> PAGE_SHIFT) * num_online_cpus() > totalram_pages() / 8)
		return -ENOMEM;
	/* At the latest while there is still room for a record. */
	session->wakeup_bytes =
		clamp_t(u64,
			div64_u64((settings->buffer_size - settings->buffer_watershed) *
					  session->ring_bytes,
				  settings->buffer_size),
			1, session->ring_bytes - 2 * op_backtrace_max_bytes(&deepest));
	return 0;
}

static int follow_cpus(struct op_session *session)
{
	int state =
		cpuhp_setup_state_multi(CPUHP_AP_ONLINE_DYN, "oprofile:online", cpu_arrives, NULL);
	int error =
		state < 0 ? state : cpuhp_state_add_instance_nocalls(state, &session->hotplug_node);
	unsigned int number;

	if (error) {
		if (state >= 0)
			cpuhp_remove_multi_state(state);
		return error;
	}
	session->hotplug_state = state;
	for_each_online_cpu(number)
		cpumask_set_cpu(number, &session->arrived);
	return set_up_arrived_cpus(session);
}

static int set_up(struct op_session *session, const struct op_driver *driver)
{
	int error = op_counters_describe(driver, session->attrs)
			    ?: size_rings(session, &driver->settings);

	if (error)
		return error;
	session->status = vmalloc_user(PAGE_SIZE);
	if (!session->status)
		return -ENOMEM;
	session->status->version = OPROFILE_ABI_VERSION;
	session->status->ring_bytes = session->ring_bytes;
	session->status->cpu_limit = nr_cpu_ids;
	error = follow_cpus(session);
	session->status->news_seen = session->status->news;
	return error;
}

struct op_session *op_session_open(const struct op_driver *driver)
{
	struct op_session *session = kzalloc(struct_size(session, cpus, nr_cpu_ids), GFP_KERNEL);
	int error;

	if (!session)
		return ERR_PTR(-ENOMEM);
	session->stats = driver->stats;
	session->backtrace.stats = driver->stats;
	session->backtrace.stack_limit = round_up(driver->settings.user_stack_size, 8);
	session->pid_namespace = get_pid_ns(task_active_pid_ns(current));
	spin_lock_init(&session->status_lock);
	mutex_init(&session->read_lock);
	mutex_init(&session->events_lock);
	INIT_WORK(&session->hotplug_work, work_on_hotplug);
	init_waitqueue_head(&session->readers);
	init_irq_work(&session->wakeup, wake_readers);

	error = set_up(session, driver);
	if (!error)
		return session;
	op_session_close(session);
	return ERR_PTR(error);
}

void op_session_close(struct op_session *session)
{
	unsigned int number;

	if (session->hotplug_state) {
		cpuhp_state_remove_instance_nocalls(session->hotplug_state, &session->hotplug_node);
		cpuhp_remove_multi_state(session->hotplug_state);
	}
	cancel_work_sync(&session->hotplug_work);
	for_each_possible_cpu(number)
		release_events(session->cpus[number]);
	/* A software event's handler can still be running, and it can queue a wakeup. */
	synchronize_rcu();
	irq_work_sync(&session->wakeup);
	for_each_possible_cpu(number) {
		if (session->cpus[number])
			op_ring_free(&session->cpus[number]->ring);
		kfree(session->cpus[number]);
	}
	put_pid_ns(session->pid_namespace);
	vfree(session->status);
	kfree(session);
}

static int switch_all(struct op_session *session, bool on)
{
	unsigned int number;
	int error = 0;

	mutex_lock(&session->events_lock);
	session->enabled = on;
	for_each_possible_cpu(number)
		error = error ?: switch_events(session->cpus[number], on);
	mutex_unlock(&session->events_lock);
	op_session_announce(session, NULL);
	return error;
}

int op_session_start(struct op_session *session, unsigned int backtrace_depth)
{
	unsigned int number;
	int error;

	for_each_possible_cpu(number)
		memset(per_cpu_ptr(session->stats, number), 0, sizeof(struct op_stats));
	WRITE_ONCE(session->status->no_mapping, 0);
	session->backtrace.depth = backtrace_depth;
	error = switch_all(session, true);
	if (error)
		op_session_stop(session);
	return error;
}

void op_session_stop(struct op_session *session)
{
	switch_all(session, false);
}
