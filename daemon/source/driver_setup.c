#include "daemon/source/driver_setup.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/perf_event.h>
#include <sys/sysinfo.h>

#include "kernel/oprofile_abi.h"
#include "libop/base/file.h"
#include "libop/oprofilefs.h"

#define BUFFER_PATH OP_DRIVER_DIR "/buffer"

static bool set_counter(size_t number, const struct op_event *event, struct op_error *err)
{
	/* The type and event come before the count, whose minimum depends on them. */
	const struct {
		const char *name;
		uint64_t value;
	} files[] = { { "enabled", event->count != 0 },
		      { "type", event->type },
		      { "event", event->config },
		      { "unit_mask", 0 },
		      { "config1", event->config1 },
		      { "count", event->count },
		      { "kernel", event->kernel },
		      { "user", event->user },
		      { "extra", event->type == PERF_TYPE_RAW ? event->config : 0 } };

	for (size_t i = 0; i < (event->count ? ARRAY_SIZE(files) : 1); i++) {
		OP_AUTO_FREE char *name = op_format("%zu/%s", number, files[i].name);

		/* Only x86 has "extra". There it takes all the bits that are not the event's code.
		 */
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

/* A size of 0 leaves the driver's value alone, unless stacks need more. */
static bool set_sizes(const struct source_config *config, struct op_error *err)
{
	const struct op_buffer_sizes *sizes = &config->buffers;
	const struct stack_config *stacks = &config->stacks;
	uint64_t total = sizes->total_words;

	if (!total && stacks->depth)
		total = OP_MIN(source_ring_bytes(config, sizeof(struct oprofile_sample)) / 8 *
				       (uint64_t)get_nprocs(),
			       OP_MAX_BUFFER_SIZE);

	uint64_t watershed = sizes->watershed_words ?: total - total / 4;

	return (!total || op_driver_set("buffer_size", total, err)) &&
	       (!watershed || op_driver_set("buffer_watershed", watershed, err)) &&
	       (!sizes->cpu_samples || op_driver_set("cpu_buffer_size", sizes->cpu_samples, err)) &&
	       op_driver_set("backtrace_depth", OP_MIN(stacks->depth, OPROFILE_MAX_DEPTH), err) &&
	       op_driver_set("user_stack_size", stacks->copy_bytes, err);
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
	if (is_free && set_counters(&config->events, err) && set_sizes(config, err)) {
		fd = open(BUFFER_PATH, O_RDWR | O_CLOEXEC);
		if (fd >= 0)
			return op_take_fd(&fd);
		op_error_set_errno(err, "cannot open " BUFFER_PATH);
	}
	explain(err);
	return -1;
}

void driver_copy_stats(const struct db_dir *dir)
{
	char root[] = OP_DRIVER_DIR "/stats";
	FTS *tree = fts_open((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
	struct op_error ignored;

	if (!tree)
		return;
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		OP_AUTO_FREE char *name = concat("samples/" DB_CURRENT,
						 entry->fts_path + strlen(OP_DRIVER_DIR), NULL);
		OP_AUTO_FREE char *text = op_format("%lld\n", op_read_number(entry->fts_path, 0));

		/* The session has the losses itself, so a failure here loses nothing. */
		if (entry->fts_info == FTS_F)
			db_dir_put_text(dir, name, text, &ignored);
	}
	fts_close(tree);
}
