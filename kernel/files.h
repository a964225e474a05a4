/* SPDX-License-Identifier: GPL-2.0 */
/* The files of oprofilefs. */
#ifndef OPROFILE_FILES_H
#define OPROFILE_FILES_H

#include <linux/fs.h>

#include "driver.h"

/* A directory being filled. Once one step has failed, the later ones do nothing. */
struct op_dir {
	struct dentry *dentry;
	int *error;
};

struct op_dir op_add_dir(struct op_dir parent, const char *name);

/* `value` and `tag` come back from op_file_value() and op_file_tag(). */
void op_add_file(struct op_dir parent, const char *name, umode_t mode,
		 const struct file_operations *operations, void *value, unsigned int tag);

static inline struct op_driver *op_file_driver(const struct file *file)
{
	return file_inode(file)->i_sb->s_fs_info;
}

static inline void *op_file_value(const struct file *file)
{
	return file_inode(file)->i_private;
}

static inline unsigned int op_file_tag(const struct file *file)
{
	return (unsigned long)file->f_path.dentry->d_fsdata;
}

ssize_t op_show_number(u64 number, char __user *to, size_t size, loff_t *position);

/* Each of these adds its files to the root. */
void op_add_controls(struct op_dir root, struct op_driver *driver);
void op_add_stats(struct op_dir root, struct op_driver *driver);
void op_add_buffer(struct op_dir root);

#endif
