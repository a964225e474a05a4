// SPDX-License-Identifier: GPL-2.0
/* The settings, and the files that start, stop and describe. */
#include <linux/module.h>
#include <linux/uaccess.h>

#include "counter.h"
#include "files.h"
#include "session.h"

#define MAX_WRITE 49
#define MAX_BUFFER_SIZE (1 << 27)

/* A setting's tag: what values it takes. */
enum kind {
	ANY,
	BUFFER_SIZE,
	DEPTH,
	STACK_SIZE,
	COUNT,
};

/* As ever, parsing stops at the first character that does not fit, so garbage is 0. */
static int take_number(struct file *file, const char __user *from, size_t size, loff_t position,
		       u64 *number)
{
	char text[MAX_WRITE + 1] = "";

	/* The mode alone would let in the root of a container. */
	if (!file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN))
		return -EPERM;
	if (position || size > MAX_WRITE)
		return -EINVAL;
	if (copy_from_user(text, from, size))
		return -EFAULT;
	*number = simple_strtoull(text, NULL, 0);
	return 0;
}

static bool is_allowed(const struct op_driver *driver, const u64 *setting, enum kind kind,
		       u64 value)
{
	switch (kind) {
	case BUFFER_SIZE:
		return value <= MAX_BUFFER_SIZE;
	case DEPTH:
		return value <= OPROFILE_MAX_DEPTH;
	case STACK_SIZE:
		return value <= OPROFILE_MAX_STACK_BYTES;
	case COUNT:
		return !value || (value <= S64_MAX &&
				  value >= op_counter_min_count(
						   container_of(setting, struct op_counter, count),
						   driver->timer_mode));
	default:
		return true;
	}
}

static bool is_enabled(const struct op_driver *driver)
{
	return driver->session && driver->session->enabled;
}

static ssize_t setting_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct op_driver *driver = op_file_driver(file);
	u64 value;

	mutex_lock(&driver->lock);
	value = op_file_value(file) ? *(u64 *)op_file_value(file) : is_enabled(driver);
	mutex_unlock(&driver->lock);
	return op_show_number(value, to, size, position);
}

static int change_setting(struct op_driver *driver, u64 *setting, enum kind kind, u64 value)
{
	if (is_enabled(driver))
		return -EBUSY;
	if (!is_allowed(driver, setting, kind, value))
		return -EINVAL;
	*setting = value;
	return 0;
}

static int change_enable(struct op_driver *driver, bool on)
{
	if (on == is_enabled(driver))
		return 0;
	if (!driver->session)
		return -EINVAL;
	if (on)
		return op_session_start(driver->session, driver->settings.backtrace_depth);
	op_session_stop(driver->session);
	return 0;
}

static ssize_t setting_write(struct file *file, const char __user *from, size_t size,
			     loff_t *position)
{
	struct op_driver *driver = op_file_driver(file);
	u64 *setting = op_file_value(file);
	u64 value;
	int error;

	if (!size)
		return 0;
	error = take_number(file, from, size, *position, &value);
	if (error)
		return error;
	mutex_lock(&driver->lock);
	error = setting ? change_setting(driver, setting, op_file_tag(file), value)
			: change_enable(driver, value);
	mutex_unlock(&driver->lock);
	return error ?: size;
}

/* The file's value is the setting; "enable" has none. */
static const struct file_operations setting_operations = {
	.owner = THIS_MODULE,
	.read = setting_read,
	.write = setting_write,
	.llseek = default_llseek,
};

static ssize_t dump_write(struct file *file, const char __user *from, size_t size, loff_t *position)
{
	struct op_driver *driver = op_file_driver(file);

	mutex_lock(&driver->lock);
	if (driver->session)
		op_session_announce(driver->session, &driver->session->status->dumps);
	mutex_unlock(&driver->lock);
	return size;
}

static const struct file_operations dump_operations = {
	.owner = THIS_MODULE,
	.write = dump_write,
	.llseek = noop_llseek,
};

static ssize_t text_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	const char *text = op_file_value(file);

	return simple_read_from_buffer(to, size, position, text, strlen(text));
}

static const struct file_operations text_operations = {
	.owner = THIS_MODULE,
	.read = text_read,
	.llseek = default_llseek,
};

static void add_setting(struct op_dir dir, const char *name, u64 *setting, enum kind kind)
{
	op_add_file(dir, name, 0644, &setting_operations, setting, kind);
}

static void add_text(struct op_dir dir, const char *name, const char *text)
{
	op_add_file(dir, name, 0644, &text_operations, (void *)text, 0);
}

static void add_counter(struct op_dir root, int number, struct op_counter *counter)
{
	struct op_dir dir;
	char name[12];

	snprintf(name, sizeof(name), "%d", number);
	dir = op_add_dir(root, name);
	counter->type = PERF_TYPE_RAW;
	add_setting(dir, "enabled", &counter->enabled, ANY);
	add_setting(dir, "type", &counter->type, ANY);
	add_setting(dir, "event", &counter->event, ANY);
	add_setting(dir, "unit_mask", &counter->unit_mask, ANY);
	add_setting(dir, "config1", &counter->config1, ANY);
	add_setting(dir, "count", &counter->count, COUNT);
	add_setting(dir, "kernel", &counter->kernel, ANY);
	add_setting(dir, "user", &counter->user, ANY);
	if (IS_ENABLED(CONFIG_X86))
		add_setting(dir, "extra", &counter->extra, ANY);
}

void op_add_controls(struct op_dir root, struct op_driver *driver)
{
	struct op_settings *settings = &driver->settings;
	int i;

	settings->buffer_size = 131072;
	settings->buffer_watershed = 32768;
	settings->cpu_buffer_size = 8192;
	add_setting(root, "enable", NULL, ANY);
	add_setting(root, "buffer_size", &settings->buffer_size, BUFFER_SIZE);
	add_setting(root, "buffer_watershed", &settings->buffer_watershed, BUFFER_SIZE);
	add_setting(root, "cpu_buffer_size", &settings->cpu_buffer_size, BUFFER_SIZE);
	add_setting(root, "backtrace_depth", &settings->backtrace_depth, DEPTH);
	add_setting(root, "user_stack_size", &settings->user_stack_size, STACK_SIZE);
	op_add_file(root, "dump", 0666, &dump_operations, NULL, 0);
	add_text(root, "cpu_type", driver->timer_mode ? "timer" : op_arch_cpu_type());
	add_text(root, "pointer_size", "8\n");
	for (i = 0; i < OPROFILE_COUNTERS; i++)
		add_counter(root, i, &settings->counters[i]);
}
