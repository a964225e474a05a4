// SPDX-License-Identifier: GPL-2.0
/* The directory stats/. A file's tag is its op_stat. */
#include <linux/module.h>

#include "files.h"
#include "session.h"

/* The file's value is one CPU's statistics, or NULL for the sum. */
static ssize_t stat_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	const struct op_stats *chosen = op_file_value(file);
	unsigned int cpu;
	u64 sum = 0;

	for_each_possible_cpu(cpu) {
		const struct op_stats *stats = per_cpu_ptr(op_file_driver(file)->stats, cpu);

		if (!chosen || chosen == stats)
			sum += READ_ONCE(stats->of[op_file_tag(file)]);
	}
	return op_show_number(sum, to, size, position);
}

static const struct file_operations stat_operations = {
	.owner = THIS_MODULE,
	.read = stat_read,
	.llseek = default_llseek,
};

/* Only the reader knows the mappings, so this figure is its. */
static ssize_t no_mapping_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct op_driver *driver = op_file_driver(file);
	u32 count;

	mutex_lock(&driver->lock);
	count = driver->session ? READ_ONCE(driver->session->status->no_mapping)
				: driver->no_mapping;
	mutex_unlock(&driver->lock);
	return op_show_number(count, to, size, position);
}

static const struct file_operations no_mapping_operations = {
	.owner = THIS_MODULE,
	.read = no_mapping_read,
	.llseek = default_llseek,
};

static void add_stat(struct op_dir dir, const char *name, struct op_stats *stats, enum op_stat stat)
{
	op_add_file(dir, name, 0444, &stat_operations, stats, stat);
}

static void add_cpu_stats(struct op_dir parent, unsigned int cpu, struct op_stats *stats)
{
	struct op_dir dir;
	char name[16];

	snprintf(name, sizeof(name), "cpu%u", cpu);
	dir = op_add_dir(parent, name);
	add_stat(dir, "sample_received", stats, OP_STAT_RECEIVED);
	add_stat(dir, "sample_lost_overflow", stats, OP_STAT_OVERFLOW);
	add_stat(dir, "sample_lost_nested", stats, OP_STAT_NESTED);
	add_stat(dir, "sample_invalid_eip", stats, OP_STAT_INVALID_PC);
	add_stat(dir, "backtrace_aborted", stats, OP_STAT_BACKTRACE_CUT);
	add_stat(dir, "throttled", stats, OP_STAT_THROTTLED);
}

void op_add_stats(struct op_dir root, struct op_driver *driver)
{
	struct op_dir dir = op_add_dir(root, "stats");
	unsigned int cpu;

	add_stat(dir, "event_lost_overflow", NULL, OP_STAT_OVERFLOW);
	add_stat(dir, "sample_lost_no_mm", NULL, OP_STAT_NO_MM);
	add_stat(dir, "bt_lost_no_mapping", NULL, OP_STAT_BACKTRACE_UNREADABLE);
	op_add_file(dir, "sample_lost_no_mapping", 0444, &no_mapping_operations, NULL, 0);
	for_each_possible_cpu(cpu)
		add_cpu_stats(dir, cpu, per_cpu_ptr(driver->stats, cpu));
}
