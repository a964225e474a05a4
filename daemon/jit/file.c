#include "daemon/jit/file.h"

#include <fcntl.h>

#include "daemon/source/proc_scan.h"
#include "libop/base/clock.h"

/* A launcher may write the map just before it execs. */
#define EARLY_SECONDS 2

/* The last number of a line of /proc/PID/status. */
static unsigned long status_field(const char *status, const char *label, unsigned long otherwise)
{
	const char *line = status ? strstr(status, label) : NULL;

	if (!line)
		return otherwise;

	const char *last = memrchr(line, '\t', (size_t)(strchrnul(line + 1, '\n') - line));

	return last ? strtoul(last, NULL, 10) : otherwise;
}

static uint64_t age_of(uint32_t tgid, uint64_t born)
{
	if (born)
		return op_monotonic_ns() - born;

	OP_AUTO_FREE char *path = op_format("/proc/%u/stat", tgid);
	OP_AUTO_FREE char *stat = op_read_text(path);

	/* If it has gone, it is as old as the boot. */
	return op_clock_ns(CLOCK_BOOTTIME) -
	       proc_ticks_ns(proc_stat_field(stat, PROC_STAT_START_TIME));
}

void jit_file_open(struct jit_file *file, uint32_t tgid, uint64_t born)
{
	OP_AUTO_FREE char *status_path = op_format("/proc/%u/status", tgid);
	OP_AUTO_FREE char *tmp_path = op_format("/proc/%u/root/tmp", tgid);
	OP_AUTO_FREE char *status = op_read_text(status_path);

	*file = (struct jit_file){ .tmp_fd = open(tmp_path, O_PATH | O_DIRECTORY | O_CLOEXEC),
				   .owner = (uid_t)status_field(status, "\nUid:", geteuid()),
				   .not_before = time(NULL) -
						 (time_t)(age_of(tgid, born) / OP_NS_PER_S) -
						 EARLY_SECONDS };
	if (file->tmp_fd < 0)
		file->tmp_fd = open("/tmp", O_PATH | O_DIRECTORY | O_CLOEXEC);
	snprintf(file->name, sizeof(file->name), "perf-%lu.map",
		 status_field(status, "\nNStgid:", tgid));
}

void jit_file_close(struct jit_file *file)
{
	op_close_at(&file->tmp_fd);
}

/* Anyone can put a file in /tmp. */
static const char *refusal_of(const struct jit_file *file, const struct stat *status)
{
	if (!S_ISREG(status->st_mode) || status->st_nlink != 1)
		return "it is not a plain file";
	if (status->st_uid && status->st_uid != file->owner)
		return "it is another user's";
	if (status->st_mtime < file->not_before)
		return "it is older than the process";
	return status->st_size > JIT_MAX_MAP_BYTES ? "it is larger than the limit of 256 MiB"
						   : NULL;
}

static void read_tail(int fd, off_t end, char *tail)
{
	size_t size = (size_t)OP_MIN(end, JIT_TAIL_BYTES);

	if (pread(fd, memset(tail, 0, JIT_TAIL_BYTES), size, end - (off_t)size) < 0)
		*tail = '\0';
}

static void read_new_lines(struct jit_file *file, int fd, off_t size, struct jit_map *map)
{
	char tail[JIT_TAIL_BYTES];

	read_tail(fd, file->done, tail);
	if (size <= file->done || memcmp(tail, file->tail, sizeof(tail)) != 0)
		file->done = 0;

	OP_AUTO_FREE char *text = xmalloc((size_t)(size - file->done));
	ssize_t got = pread(fd, text, (size_t)(size - file->done), file->done);

	file->done += got > 0 ? (off_t)jit_map_parse(map, text, (size_t)got) : 0;
	file->has_loose_end = file->done < size;
	read_tail(fd, file->done, file->tail);
}

bool jit_file_read(struct jit_file *file, struct jit_map *map)
{
	struct stat status, opened;

	if (fstatat(file->tmp_fd, file->name, &status, AT_SYMLINK_NOFOLLOW))
		return false;

	uint64_t change_ns = op_timespec_ns(status.st_mtim) + (uint64_t)status.st_size;

	file->refusal = jit_map_is_full(map) ? "its versions together pass the limit of 256 MiB"
					     : refusal_of(file, &status);
	if (file->refusal) {
		/* We would not hear of it if their addresses were used again. */
		jit_map_forget(map);
		file->done = 0;
		file->change_ns = 0;
	}
	if (file->refusal || change_ns == file->change_ns)
		return false;

	OP_AUTO_CLOSE int fd = openat(file->tmp_fd, file->name,
				      O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0 || fstat(fd, &opened) || refusal_of(file, &opened))
		return false;
	file->change_ns = change_ns;
	read_new_lines(file, fd, status.st_size, map);
	return true;
}
