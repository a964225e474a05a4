// SPDX-License-Identifier: GPL-2.0
/* The file "buffer". Opening it begins a session; it can then be polled, mapped and read. */
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/vmalloc.h>

#include "files.h"
#include "session.h"

static int buffer_open(struct inode *inode, struct file *file)
{
	struct op_driver *driver = op_file_driver(file);
	struct op_session *session;

	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	mutex_lock(&driver->lock);
	session = driver->session ? ERR_PTR(-EBUSY) : op_session_open(driver);
	if (!IS_ERR(session))
		driver->session = session;
	mutex_unlock(&driver->lock);
	file->private_data = session;
	return IS_ERR(session) ? PTR_ERR(session) : stream_open(inode, file);
}

/* Not before the last mapping has gone, since each holds the file. */
static int buffer_release(struct inode *inode, struct file *file)
{
	struct op_driver *driver = op_file_driver(file);

	mutex_lock(&driver->lock);
	driver->no_mapping = READ_ONCE(driver->session->status->no_mapping);
	op_session_close(driver->session);
	driver->session = NULL;
	mutex_unlock(&driver->lock);
	return 0;
}

static bool holds_at_least(const struct op_session *session, u32 bytes)
{
	unsigned int number;

	for_each_possible_cpu(number) {
		const struct op_cpu *cpu = op_session_cpu(session, number);

		if (cpu && op_ring_used(&cpu->ring) >= bytes)
			return true;
	}
	return false;
}

static bool is_ready(const struct op_session *session)
{
	return READ_ONCE(session->status->news) != READ_ONCE(session->status->news_seen) ||
	       holds_at_least(session, session->wakeup_bytes);
}

static __poll_t buffer_poll(struct file *file, poll_table *table)
{
	struct op_session *session = file->private_data;

	poll_wait(file, &session->readers, table);
	return is_ready(session) ? EPOLLIN | EPOLLRDNORM : 0;
}

static ssize_t read_version(struct op_session *session, char __user *to, size_t size)
{
	const struct oprofile_record record = { OPROFILE_RECORD_VERSION, OPROFILE_ABI_VERSION,
						sizeof(record) };

	if (session->version_read)
		return 0;
	if (size < sizeof(record))
		return -EINVAL;
	if (copy_to_user(to, &record, sizeof(record)))
		return -EFAULT;
	session->version_read = true;
	return sizeof(record);
}

/* Each call starts at another CPU, so that a small buffer starves none. */
static ssize_t read_records(struct op_session *session, char __user *to, size_t size)
{
	u32 news = READ_ONCE(session->status->news);
	unsigned int first = session->next_read_cpu++ % nr_cpu_ids, i;
	ssize_t done = read_version(session, to, size);
	bool emptied = true;

	if (done < 0)
		return done;
	for (i = 0; i < nr_cpu_ids; i++) {
		struct op_cpu *cpu = op_session_cpu(session, (first + i) % nr_cpu_ids);
		ssize_t got = cpu ? op_ring_read(&cpu->ring, to + done, size - done) : 0;

		if (got < 0)
			return done ?: got;
		done += got;
		emptied &= !cpu || op_ring_used(&cpu->ring) <= size - done;
	}
	/* What a dump asked for stays ready until all of it has been read. */
	if (emptied)
		WRITE_ONCE(session->status->news_seen, news);
	return done;
}

static ssize_t buffer_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	struct op_session *session = file->private_data;
	bool waits = !(file->f_flags & O_NONBLOCK);
	ssize_t done;

	if (waits && wait_event_interruptible(session->readers, is_ready(session)))
		return -EINTR;
	if (mutex_lock_interruptible(&session->read_lock))
		return -EINTR;
	done = read_records(session, to, size);
	mutex_unlock(&session->read_lock);
	return done || waits ? done : -EAGAIN;
}

/* The status page, and after it each CPU's control page and ring; one of these a mapping. */
static int buffer_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct op_session *session = file->private_data;
	unsigned long pages = 1 + (session->ring_bytes >> PAGE_SHIFT);
	unsigned long number = (vma->vm_pgoff - 1) / pages;
	struct op_cpu *cpu;

	if (!(vma->vm_flags & VM_SHARED))
		return -EINVAL;
	if (!vma->vm_pgoff)
		return remap_vmalloc_range(vma, session->status, 0);
	if ((vma->vm_pgoff - 1) % pages || number >= nr_cpu_ids)
		return -EINVAL;
	cpu = op_session_cpu(session, number);
	return cpu ? remap_vmalloc_range(vma, cpu->ring.control, 0) : -ENODEV;
}

static const struct file_operations buffer_operations = {
	.owner = THIS_MODULE,
	.open = buffer_open,
	.release = buffer_release,
	.poll = buffer_poll,
	.read = buffer_read,
	.mmap = buffer_mmap,
};

void op_add_buffer(struct op_dir root)
{
	op_add_file(root, "buffer", 0644, &buffer_operations, NULL, 0);
}
