/* SPDX-License-Identifier: GPL-2.0 */
/* All that differs between the kernel versions that we build on. */
#ifndef OPROFILE_COMPAT_H
#define OPROFILE_COMPAT_H

#include <linux/fs.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 7, 0)
static inline void op_inode_set_times(struct inode *inode)
{
	inode->i_mtime = current_time(inode);
	inode->i_atime = inode->i_mtime;
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0)
	inode->i_ctime = inode->i_mtime;
#else
	inode_set_ctime_current(inode);
#endif
}
#else
#define op_inode_set_times simple_inode_init_ts
#endif

#endif
