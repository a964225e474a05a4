/* usage: buffer_probe CHECK. Uses the driver's files directly, as doc/driver.md describes them. */
#undef NDEBUG
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "burn.h"
#include "kernel/oprofile_abi.h"

#define ROOM (8 << 20)

static int put(const char *name, const char *text)
{
	int fd = open(name, O_WRONLY);
	ssize_t written = write(fd, text, strlen(text));

	close(fd);
	return written < 0 ? errno : 0;
}

static unsigned long get(const char *name)
{
	FILE *file = fopen(name, "r");
	unsigned long value;

	assert(fscanf(file, "%lu", &value) == 1);
	fclose(file);
	return value;
}

static int open_buffer(int flags)
{
	int fd = open("buffer", O_RDWR | flags);

	assert(fd >= 0);
	return fd;
}

static unsigned long sum_over_cpus(const char *name)
{
	unsigned long sum = 0;
	char path[100];

	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		snprintf(path, sizeof(path), "stats/cpu%ld/%s", cpu, name);
		sum += get(path);
	}
	return sum;
}

struct seen {
	unsigned long samples, own, with_marker, with_copy, in_kernel_with_callers;
};

static void look_at(const struct oprofile_sample *sample, uintptr_t marker, struct seen *seen)
{
	const uint64_t *words = (const void *)(sample + 1);
	size_t frames = (size_t)sample->kernel_frames + sample->user_frames;

	assert(sample->record.size ==
	       sizeof(*sample) + 8 * (frames + sample->registers) + sample->stack_bytes);
	assert(!frames || words[0] == sample->pc);
	seen->samples++;
	seen->in_kernel_with_callers += sample->kernel_frames > 2;
	if (sample->tgid != (uint32_t)getpid())
		return;
	seen->own++;
	for (size_t i = sample->kernel_frames; i < frames; i++)
		seen->with_marker += words[i] == marker;
	/* Only what is in use, which is far less than was allowed. */
	seen->with_copy +=
		sample->stack_bytes < 8192 && memmem(words + frames + sample->registers,
						     sample->stack_bytes, &marker, sizeof(marker));
}

static struct seen read_all(int fd, uintptr_t marker)
{
	char *bytes = malloc(ROOM);
	struct seen seen = { 0 };
	ssize_t size;

	fcntl(fd, F_SETFL, O_NONBLOCK);
	while ((size = read(fd, bytes, 20000)) > 0) {
		for (const char *at = bytes; at < bytes + size;
		     at += ((const struct oprofile_record *)at)->size) {
			const struct oprofile_record *record = (const void *)at;

			if (record->type == OPROFILE_RECORD_SAMPLE)
				look_at((const void *)at, marker, &seen);
			else
				assert(record->type == OPROFILE_RECORD_VERSION &&
				       record->flags == OPROFILE_ABI_VERSION);
		}
	}
	assert(errno == EAGAIN);
	free(bytes);
	return seen;
}

/* Returns an address that is in the stack of nearly every sample. */
__attribute__((noipa)) static uintptr_t sample_a_burn(double seconds)
{
	assert(!put("enable", "1"));
	burn(seconds);
	assert(!put("enable", "0"));
	return (uintptr_t)__builtin_return_address(0);
}

static void check_read(void)
{
	int fd = open_buffer(0);
	struct pollfd waiting = { fd, POLLIN, 0 };
	char small[8];

	assert(open("buffer", O_RDONLY) < 0 && errno == EBUSY);
	assert(!poll(&waiting, 1, 0) && !put("dump", "x") && poll(&waiting, 1, 0) == 1);
	assert(read(fd, small, 4) < 0 && errno == EINVAL);
	assert(read(fd, small, 8) == 8 && !poll(&waiting, 1, 0));
	sample_a_burn(0.3);

	struct seen seen = read_all(fd, 0);

	assert(seen.own > 100 && seen.samples == sum_over_cpus("sample_received"));
}

static void check_overflow(void)
{
	assert(!put("buffer_size", "2") && !put("buffer_watershed", "1") &&
	       !put("cpu_buffer_size", "1"));
	assert(!put("0/enabled", "1") && !put("0/type", "1") && !put("0/count", "250000") &&
	       !put("0/user", "1"));

	int fd = open_buffer(0);

	assert(!put("enable", "1"));
	while (!get("stats/event_lost_overflow"))
		burn(0.1);
	assert(poll(&(struct pollfd){ fd, POLLIN, 0 }, 1, 0) == 1 && !put("enable", "0"));
	assert(read_all(fd, 0).samples + sum_over_cpus("sample_lost_overflow") ==
	       sum_over_cpus("sample_received"));
}

static void check_stacks(void)
{
	assert(!put("backtrace_depth", "32") && !put("user_stack_size", "65536") &&
	       !put("buffer_size", "1048576"));

	int fd = open_buffer(0);
	struct seen seen = read_all(fd, sample_a_burn(0.3));

	assert(seen.own > 100 && seen.in_kernel_with_callers);
	assert(seen.with_marker > seen.own * 8 / 10 && seen.with_copy > seen.own * 8 / 10);
}

static void check_hostile(void)
{
	size_t page = (size_t)getpagesize();

	assert(!put("backtrace_depth", "32") && !put("user_stack_size", "4096"));

	int fd = open_buffer(O_NONBLOCK);
	struct oprofile_status *status =
		mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	size_t size = page + status->ring_bytes;
	struct oprofile_ring_control *ring =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)page);
	char *bytes = malloc(ROOM);

	assert(ring != MAP_FAILED &&
	       mmap(NULL, size + page, PROT_READ, MAP_SHARED, fd, (off_t)page) == MAP_FAILED);
	assert(mmap(NULL, page, PROT_READ, MAP_SHARED, fd, (off_t)page * 2) == MAP_FAILED);
	assert(mmap(NULL, page, PROT_READ, MAP_SHARED, fd, (off_t)1 << 40) == MAP_FAILED);
	assert(!put("enable", "1"));
	for (int i = 0; i < 300; i++) {
		ring->tail =
			i % 2 ? (uint32_t)mrand48() : ring->head - (uint32_t)(lrand48() % 5000);
		ring->head = (uint32_t)mrand48();
		memset(status, i, page);
		if (i % 10 == 0)
			memset((char *)ring + page, i, size - page);
		burn(0.002);
		assert(read(fd, bytes, ROOM) >= 0 || errno == EIO || errno == EAGAIN ||
		       errno == EINVAL);
	}
	/* The mapping alone keeps the session alive. */
	close(fd);
	assert(get("enable") == 1);
	munmap(status, page);
	munmap(ring, size);
	assert(get("enable") == 0);
}

static void act_at_random(int *fd)
{
	static const char *const files[] = {
		"enable",	    "enable",	       "enable",	  "dump",
		"buffer_watershed", "cpu_buffer_size", "backtrace_depth", "user_stack_size",
		"0/enabled",	    "0/type",	       "0/event",	  "0/count",
		"0/user",	    "0/config1",       "cpu_type",	  "buffer"
	};
	static const char *const texts[] = { "0",
					     "1",
					     "1",
					     "-1",
					     "0x7fffffffffffffff",
					     "\xff\n%n",
					     "1000003",
					     "99999999999999999999999" };
	char bytes[4096];

	switch (lrand48() % 8) {
	case 0:
		close(*fd);
		*fd = open("buffer", O_RDWR | O_NONBLOCK);
		break;
	case 1:
		assert(read(*fd, bytes, (size_t)lrand48() % sizeof(bytes)) >= -1);
		break;
	default:
		put(files[(size_t)lrand48() % (sizeof(files) / sizeof(*files))],
		    texts[lrand48() % 8]);
	}
}

static void check_chaos(void)
{
	int status;

	for (int worker = 0; worker < 4; worker++) {
		if (fork())
			continue;

		int fd = -1;

		srand48(worker);
		for (time_t end = time(NULL) + 3; time(NULL) < end;)
			act_at_random(&fd);
		_exit(0);
	}
	while (wait(&status) > 0)
		assert(!status);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} checks[] = { { "read", check_read },
		       { "overflow", check_overflow },
		       { "stacks", check_stacks },
		       { "hostile", check_hostile },
		       { "chaos", check_chaos } };

	assert(argc == 2 && !chdir("/dev/oprofile"));
	for (size_t i = 0; i < sizeof(checks) / sizeof(*checks); i++) {
		if (!strcmp(argv[1], checks[i].name)) {
			checks[i].run();
			return 0;
		}
	}
	return 2;
}
