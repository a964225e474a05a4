// SPDX-License-Identifier: GPL-2.0
/* The module, and the file system type. All state belongs to the one mounted instance. */
#include <linux/fs_context.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "counter.h"
#include "files.h"

static int timer;
module_param(timer, int, 0444);
MODULE_PARM_DESC(timer, "1: sample by the timer even if there are hardware counters");

static int fill_super(struct super_block *super, struct fs_context *context)
{
	static const struct tree_descr no_files[] = { { "" } };
	struct op_driver *driver = kzalloc(sizeof(*driver), GFP_KERNEL);
	int error = 0;
	struct op_dir root = { .error = &error };

	if (!driver)
		return -ENOMEM;
	super->s_fs_info = driver;
	mutex_init(&driver->lock);
	driver->timer_mode = timer || !op_has_hardware_counters();
	driver->stats = alloc_percpu(struct op_stats);
	error = driver->stats ? simple_fill_super(super, OPROFILE_FS_MAGIC, no_files) : -ENOMEM;
	if (error)
		return error;

	root.dentry = super->s_root;
	op_add_controls(root, driver);
	op_add_stats(root, driver);
	op_add_buffer(root);
	return error;
}

/* Also after fill_super() has failed. */
static void kill_super(struct super_block *super)
{
	struct op_driver *driver = super->s_fs_info;

	kill_litter_super(super);
	if (driver)
		free_percpu(driver->stats);
	kfree(driver);
}

static int get_tree(struct fs_context *context)
{
	return get_tree_single(context, fill_super);
}

static int init_context(struct fs_context *context)
{
	static const struct fs_context_operations operations = { .get_tree = get_tree };

	context->ops = &operations;
	return 0;
}

static struct file_system_type oprofilefs = {
	.owner = THIS_MODULE,
	.name = "oprofilefs",
	.init_fs_context = init_context,
	.kill_sb = kill_super,
};
MODULE_ALIAS_FS("oprofilefs");

static int __init oprofile_init(void)
{
	return register_filesystem(&oprofilefs);
}
module_init(oprofile_init);

static void __exit oprofile_exit(void)
{
	unregister_filesystem(&oprofilefs);
}
module_exit(oprofile_exit);

MODULE_DESCRIPTION("System-wide sampling profiler, controlled through oprofilefs");
MODULE_LICENSE("GPL");
