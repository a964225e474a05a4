#include "daemon/source/driver_setup.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/sysinfo.h>

#include "kernel/oprofile_abi.h"
#include "libop/base/file.h"
#include "libop/oprofilefs.h"

#define BUFFER_PATH OP_DRIVER_DIR "/buffer"

static bool set_counter(size_t number, const struct op_event *event, struct op_error *err)
{
	/* x86 has "extra" for all the bits of a raw event that are not its code. */
	bool is_split = event->type == PERF_TYPE_RAW && !access(OP_DRIVER_DIR "/0/extra", F_OK);
	uint64_t code = is_split ? event->config & 0xff : event->config;
	/* The type and event come before the count, whose minimum depends on them. */
	const struct {
		const char *name;
		uint64_t value;
	} files[] = { { "enabled", event->count != 0 },
		      { "type", event->type },
		      { "event", code },
		      { "unit_mask", 0 },
		      { "config1", event->config1 },
		      { "count", event->count },
		      { "kernel", event->kernel },
		      { "user", event->user },
		      { "extra", event->config - code } };

	for (size_t i = 0; i < (event->count ? ARRAY_SIZE(files) : 1); i++) {
		OP_AUTO_FREE char *name = op_format("%zu/%s", number, files[i].name);

		if (!op_driver_set(name, files[i].value, err) && err->errnum != ENOENT)
			return false;
	}
	return true;
}

static bool set_counters(const op_events *events, struct op_error *err)
{
	for (size_t i = 0; i < OPROFILE_COUNTERS; i++) {
		if (!set_counter(i, i < events->count ? &events->items[i] : &(struct op_event){ 0 },
				 err))
			return false;
	}
	return true;
}

static struct op_buffer_sizes read_sizes(void)
{
	return (struct op_buffer_sizes){
		(uint64_t)op_read_number(OP_DRIVER_DIR "/buffer_size", 0),
		(uint64_t)op_read_number(OP_DRIVER_DIR "/buffer_watershed", 0),
		(uint64_t)op_read_number(OP_DRIVER_DIR "/cpu_buffer_size", 0)
	};
}

static bool write_sizes(struct op_buffer_sizes sizes, struct op_error *err)
{
	return op_driver_set("buffer_size", sizes.total_words, err) &&
	       op_driver_set("buffer_watershed", sizes.watershed_words, err) &&
	       op_driver_set("cpu_buffer_size", sizes.cpu_samples, err);
}

/* A size of 0 leaves the driver's value alone, if that can be. */
static struct op_buffer_sizes chosen_sizes(const struct op_buffer_sizes *given,
					   struct op_buffer_sizes sizes)
{
	sizes.total_words = given->total_words ?: sizes.total_words;
	sizes.cpu_samples = given->cpu_samples ?: sizes.cpu_samples;
	if (given->watershed_words || sizes.watershed_words >= sizes.total_words)
		sizes.watershed_words = given->watershed_words ?: sizes.total_words / 4;
	return sizes;
}

static struct op_buffer_sizes sizes_for_stacks(const struct source_config *config,
					       struct op_buffer_sizes sizes)
{
	uint64_t words = source_ring_bytes(config, sizeof(struct oprofile_sample)) / 8 *
			 (uint64_t)get_nprocs();

	if (config->stacks.depth && !config->buffers.total_words && words > sizes.total_words) {
		sizes.total_words = OP_MIN(words, OP_MAX_BUFFER_SIZE);
		sizes.watershed_words = sizes.total_words - sizes.total_words / 8;
	}
	return sizes;
}

/* Sizes take effect at the opening, so those that only this run needs are then put back. */
static int open_with_sizes(const struct source_config *config, struct op_error *err)
{
	struct op_buffer_sizes before = read_sizes(),
			       chosen = chosen_sizes(&config->buffers, before);
	struct op_error ignored;
	int fd = -1;

	if (write_sizes(sizes_for_stacks(config, chosen), err) &&
	    op_driver_set("backtrace_depth", OP_MIN(config->stacks.depth, OPROFILE_MAX_DEPTH),
			  err) &&
	    op_driver_set("user_stack_size", config->stacks.copy_bytes, err)) {
		fd = open(BUFFER_PATH, O_RDWR | O_CLOEXEC);
		if (fd < 0)
			op_error_set_errno(err, "cannot open " BUFFER_PATH);
	}
	write_sizes(fd < 0 ? before : chosen, &ignored);
	return fd;
}

static void explain(struct op_error *err)
{
	int errnum = err->errnum;

	if (errnum == EBUSY)
		op_error_set(
			err,
			"the driver is in use by another profiler; end that, or use --source=perf");
	else if (errnum == EPERM || errnum == EACCES)
		op_error_set(err,
			     "no permission to use the driver at " OP_DRIVER_DIR "; run as root");
	else if (errnum == ENOENT || errnum == EOPNOTSUPP)
		op_error_set(err, "the driver cannot sample one of the events on this machine; "
				  "ophelp lists those it can");
	else if (errnum == ENOMEM)
		op_error_set(err, "the driver's buffers would take too much memory; lower "
				  "--buffer-size and --cpu-buffer-size");
	err->errnum = errnum;
}

int driver_setup(const struct source_config *config, struct op_error *err)
{
	/* First, or we would change the settings of a reader that is paused. */
	OP_AUTO_CLOSE int fd = open(BUFFER_PATH, O_RDWR | O_CLOEXEC);
	bool is_free = fd >= 0 || errno != EBUSY || op_fail_errno(err, BUFFER_PATH);

	op_close_at(&fd);
	if (is_free && set_counters(&config->events, err))
		fd = open_with_sizes(config, err);
	if (fd < 0)
		explain(err);
	return op_take_fd(&fd);
}

void driver_copy_stats(const struct db_dir *dir)
{
	OP_CLEANUP(op_strings_free) op_strings paths = { 0 };
	struct op_error ignored;

	op_list_files(OP_DRIVER_DIR "/stats", &paths);
	vec_each(path, &paths) {
		OP_AUTO_FREE char *name =
			concat("samples/" DB_CURRENT, *path + strlen(OP_DRIVER_DIR), NULL);
		OP_AUTO_FREE char *text = op_format("%lld\n", op_read_number(*path, 0));

		/* The session has the losses itself, so a failure here loses nothing. */
		db_dir_put_text(dir, name, text, &ignored);
	}
}
