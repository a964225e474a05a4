// SPDX-License-Identifier: GPL-2.0
/*
 * No emulated counter raises NMIs. Writing N to the parameter "inject" sends N of them to other
 * CPUs, and each runs the driver's overflow handler.
 */
#include <asm/apic.h>
#include <asm/nmi.h>
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/version.h>

typeof(perf_event_create_kernel_counter) hooked_create;
typeof(perf_event_release_kernel) hooked_release;

static DEFINE_PER_CPU(struct perf_event *, latest);
static atomic_t pending;
static unsigned long taken;
module_param(taken, ulong, 0444);

struct perf_event *hooked_create(struct perf_event_attr *attr, int cpu, struct task_struct *task,
				 perf_overflow_handler_t handler, void *context)
{
	struct perf_event *event =
		perf_event_create_kernel_counter(attr, cpu, task, handler, context);

	if (!IS_ERR(event))
		smp_store_release(per_cpu_ptr(&latest, cpu), event);
	return event;
}

int hooked_release(struct perf_event *event)
{
	WRITE_ONCE(per_cpu(latest, event->cpu), NULL);
	synchronize_rcu();
	return perf_event_release_kernel(event);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	struct perf_event *event = this_cpu_read(latest);

	if (!atomic_read(&pending))
		return NMI_DONE;
	if (event && event->state == PERF_EVENT_STATE_ACTIVE) {
		event->overflow_handler(event, NULL, regs);
		taken++;
	}
	atomic_set(&pending, 0);
	return NMI_HANDLED;
}

static void send_one(void)
{
	unsigned int target;

	cpus_read_lock();
	target = cpumask_any_but(cpu_online_mask, get_cpu());
	if (target < nr_cpu_ids) {
		atomic_set(&pending, 1);
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0)
		apic->send_IPI_mask(cpumask_of(target), NMI_VECTOR);
#else
		__apic_send_IPI_mask(cpumask_of(target), NMI_VECTOR);
#endif
	}
	put_cpu();
	do
		usleep_range(200, 400);
	while (atomic_read(&pending));
	cpus_read_unlock();
}

static int inject(const char *text, const struct kernel_param *parameter)
{
	unsigned int count;
	int error = kstrtouint(text, 0, &count)
			    ?: register_nmi_handler(NMI_LOCAL, on_nmi, 0, "oprofile_test");

	if (error)
		return error;
	while (count--)
		send_one();
	unregister_nmi_handler(NMI_LOCAL, "oprofile_test");
	return 0;
}
module_param_call(inject, inject, NULL, NULL, 0200);
