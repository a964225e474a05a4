// SPDX-License-Identifier: GPL-2.0
#include "files.h"

#include "compat.h"

/* The dentry keeps its reference until the file system goes. */
static struct dentry *add_node(struct op_dir parent, const char *name, umode_t mode)
{
	struct dentry *dentry = *parent.error ? NULL : d_alloc_name(parent.dentry, name);
	struct inode *inode = dentry ? new_inode(dentry->d_sb) : NULL;

	if (!inode) {
		dput(dentry);
		*parent.error = -ENOMEM;
		return NULL;
	}
	inode->i_ino = get_next_ino();
	inode->i_mode = mode;
	op_inode_set_times(inode);
	/* d_add() tells a directory by this. */
	if (S_ISDIR(mode))
		inode->i_op = &simple_dir_inode_operations;
	d_add(dentry, inode);
	return dentry;
}

struct op_dir op_add_dir(struct op_dir parent, const char *name)
{
	struct dentry *dentry = add_node(parent, name, S_IFDIR | 0755);

	if (dentry) {
		d_inode(dentry)->i_fop = &simple_dir_operations;
		inc_nlink(d_inode(dentry));
		inc_nlink(d_inode(parent.dentry));
	}
	return (struct op_dir){ dentry, parent.error };
}

void op_add_file(struct op_dir parent, const char *name, umode_t mode,
		 const struct file_operations *operations, void *value, unsigned int tag)
{
	struct dentry *dentry = add_node(parent, name, S_IFREG | mode);

	if (!dentry)
		return;
	d_inode(dentry)->i_fop = operations;
	d_inode(dentry)->i_private = value;
	dentry->d_fsdata = (void *)(unsigned long)tag;
}

ssize_t op_show_number(u64 number, char __user *to, size_t size, loff_t *position)
{
	char text[24];

	return simple_read_from_buffer(to, size, position, text,
				       scnprintf(text, sizeof(text), "%llu\n", number));
}
