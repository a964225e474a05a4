#include "daemon/count/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>

#include "daemon/space/mapped_file.h"
#include "libdb/session/store.h"
#include "libdb/stacks.h"
#include "libdb/timeline/slices.h"
#include "libimage/debug_file.h"
#include "libop/base/clock.h"

/* While nothing can be written. */
#define MAX_HELD_SLICES 120

struct capture {
	char *name;
	struct op_image_id id;
	struct image_file *file;
};

/* Flushes, summed. */
struct batch {
	struct db_data data;
	bool ends_slice;
	bool is_in_journal;
};

struct work {
	VEC(struct capture) captures;
	VEC(struct batch) flushes;
	bool fold;
};

struct recorder {
	const struct db_dir *dir;
	struct db_writer_options options;
	const struct op_notifier *notifier;
	pthread_t thread;

	pthread_mutex_t lock; /* guards the next five */
	pthread_cond_t changed;
	struct work queue;
	bool busy;
	bool stopping;
	bool has_pruned;

	/* The thread's own while it is busy. */
	struct db_writer *writer;
	VEC(struct batch) unwritten; /* one for each slice */
	bool failing;
	bool fold_failing;
	struct op_error failure;
};

static void store_file(struct recorder *recorder, const struct capture *capture,
		       enum db_copy_kind kind, const struct image_file *file)
{
	struct op_error err;

	if (!db_store_add(recorder->dir, &capture->id, kind, file->fd, recorder->options.access,
			  db_writer_store_limit(&recorder->options), &err))
		op_notify(recorder->notifier,
			  "cannot keep a copy of %s (%s); its names will be lost if it changes",
			  kind == DB_COPY_DEBUG ? file->path : capture->name, err.text);
}

/* A rebuild replaces the debug file too. */
static void store_copy(struct recorder *recorder, struct capture *capture)
{
	OP_CLEANUP(image_file_close_at)
	struct image_file *debug =
		image_file_has_dwarf(capture->file)
			? NULL
			: image_debug_file_find(capture->file, "", capture->name, NULL);

	store_file(recorder, capture, DB_COPY_BINARY, capture->file);
	if (debug && !mapped_file_is_packaged(debug, debug->path))
		store_file(recorder, capture, DB_COPY_DEBUG, debug);
	image_file_close(capture->file);
	free(capture->name);
}

/* If someone has deleted the session under us, starts it anew. */
static bool append(struct recorder *recorder, struct db_data *data, struct op_error *err)
{
	if (recorder->writer && db_writer_append(recorder->writer, data, err))
		return true;
	if (recorder->writer && err->errnum != ESTALE)
		return false;
	if (recorder->writer)
		op_notify(recorder->notifier,
			  "warning: the session was deleted during the recording, with the samples "
			  "that it held; starting it anew");
	db_writer_close(recorder->writer);
	recorder->writer = db_writer_open(recorder->dir, DB_CURRENT, recorder->options, err);
	return recorder->writer && db_writer_append(recorder->writer, data, err);
}

static void drop_batch(struct recorder *recorder, size_t position)
{
	struct batch *batch = &recorder->unwritten.items[position];

	db_data_free(&batch->data);
	memmove(batch, batch + 1, (--recorder->unwritten.count - position) * sizeof(*batch));
}

static void hold(struct recorder *recorder, struct batch *flush)
{
	size_t count = recorder->unwritten.count;
	struct batch *last = count ? &recorder->unwritten.items[count - 1] : NULL;

	if (last && !last->ends_slice) {
		db_data_take(&last->data, &flush->data);
		last->ends_slice = flush->ends_slice;
		return;
	}
	vec_push(&recorder->unwritten, *flush);
	if (count < MAX_HELD_SLICES)
		return;

	/* The first is partly in the journal. */
	const struct db_run *run = db_slice_run(&recorder->unwritten.items[1].data);

	op_notify(recorder->notifier, "still no room: the %" PRIu64 " samples of %s are lost",
		  run->samples, op_span_text(run->covered).text);
	drop_batch(recorder, 1);
}

/* A slice must be finished before the next one's flushes enter the journal. */
static bool write_batches(struct recorder *recorder, struct op_error *err)
{
	for (; recorder->unwritten.count; drop_batch(recorder, 0)) {
		struct batch *batch = recorder->unwritten.items;

		batch->is_in_journal = batch->is_in_journal || append(recorder, &batch->data, err);
		if (!batch->is_in_journal ||
		    (batch->ends_slice && !db_writer_fold(recorder->writer, err)))
			return false;
	}
	return true;
}

static void write_unwritten(struct recorder *recorder)
{
	bool was_failing = recorder->failing;

	recorder->failing = !write_batches(recorder, &recorder->failure);
	if (recorder->failing && !was_failing)
		op_notify(recorder->notifier,
			  "%s; holding new samples in memory until there is room",
			  recorder->failure.text);
	else if (!recorder->failing && was_failing)
		op_notify(recorder->notifier,
			  "writing works again, and the samples that were held are stored");
}

static void fold(struct recorder *recorder)
{
	bool was_failing = recorder->fold_failing;
	struct op_error err;

	recorder->fold_failing = !db_writer_fold(recorder->writer, &err);
	if (recorder->fold_failing && !was_failing)
		op_notify(recorder->notifier,
			  "%s; the samples stay in the journal, where reports find "
			  "them",
			  err.text);
}

/* Returns whether copies of binaries were deleted. */
static bool do_work(struct recorder *recorder, struct work *work)
{
	bool ends_slice = false;

	vec_each(capture, &work->captures)
		store_copy(recorder, capture);
	vec_each(flush, &work->flushes) {
		ends_slice |= flush->ends_slice;
		hold(recorder, flush);
	}
	if (work->flushes.count)
		write_unwritten(recorder);
	if (!recorder->failing && (work->fold || db_writer_wants_fold(recorder->writer)))
		fold(recorder);

	bool takes_room = ends_slice || work->captures.count;

	vec_free(&work->captures);
	vec_free(&work->flushes);
	return takes_room && recorder->writer && db_writer_trim(recorder->writer);
}

static bool has_queued_work(const struct recorder *recorder)
{
	return recorder->queue.captures.count || recorder->queue.flushes.count;
}

static void *run(void *context)
{
	struct recorder *recorder = context;

	pthread_mutex_lock(&recorder->lock);
	while (has_queued_work(recorder) || !recorder->stopping) {
		if (!has_queued_work(recorder)) {
			pthread_cond_wait(&recorder->changed, &recorder->lock);
			continue;
		}

		struct work work = recorder->queue;

		recorder->queue = (struct work){ 0 };
		recorder->busy = true;
		pthread_mutex_unlock(&recorder->lock);
		bool has_pruned = do_work(recorder, &work);

		pthread_mutex_lock(&recorder->lock);
		recorder->has_pruned |= has_pruned;
		recorder->busy = false;
		pthread_cond_broadcast(&recorder->changed);
	}
	pthread_mutex_unlock(&recorder->lock);
	return NULL;
}

/* Signals are the program's business. Blocking SIGXFSZ also makes a size limit an error. */
static int start_thread(struct recorder *recorder)
{
	sigset_t all, usual;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &usual);

	int errnum = pthread_create(&recorder->thread, NULL, run, recorder);

	pthread_sigmask(SIG_SETMASK, &usual, NULL);
	return errnum;
}

struct recorder *recorder_start(const struct db_dir *dir, struct db_writer_options options,
				const struct op_notifier *notifier, struct op_error *err)
{
	struct recorder *recorder = XNEW(struct recorder);

	*recorder = (struct recorder){ .dir = dir,
				       .options = options,
				       .notifier = notifier,
				       .lock = PTHREAD_MUTEX_INITIALIZER,
				       .changed = PTHREAD_COND_INITIALIZER,
				       .writer = db_writer_open(dir, DB_CURRENT, options, err) };
	if (recorder->writer) {
		errno = start_thread(recorder);
		if (!errno)
			return recorder;
		op_error_set_errno(err, "cannot start the thread that writes samples");
	}
	db_writer_close(recorder->writer);
	free(recorder);
	return NULL;
}

static void unlock_and_wake(struct recorder *recorder)
{
	pthread_mutex_unlock(&recorder->lock);
	pthread_cond_broadcast(&recorder->changed);
}

void recorder_stop(struct recorder *recorder)
{
	if (!recorder)
		return;
	pthread_mutex_lock(&recorder->lock);
	recorder->stopping = true;
	unlock_and_wake(recorder);
	pthread_join(recorder->thread, NULL);
	db_writer_close(recorder->writer);
	while (recorder->unwritten.count)
		drop_batch(recorder, 0);
	vec_free(&recorder->unwritten);
	free(recorder);
}

void recorder_submit(struct recorder *recorder, struct db_data *flush, bool fold_after)
{
	bool is_slice = db_slice_run(flush);

	pthread_mutex_lock(&recorder->lock);
	vec_push(&recorder->queue.flushes, (struct batch){ *flush, fold_after && is_slice });
	recorder->queue.fold |= fold_after && !is_slice;
	unlock_and_wake(recorder);
	*flush = (struct db_data){ 0 };
}

void recorder_capture(struct recorder *recorder, const struct db_image_key *key,
		      struct image_file *file)
{
	pthread_mutex_lock(&recorder->lock);
	vec_push(&recorder->queue.captures, (struct capture){ xstrdup(key->name), key->id, file });
	unlock_and_wake(recorder);
}

bool recorder_wait(struct recorder *recorder, uint64_t timeout_ns)
{
	uint64_t end = op_monotonic_ns() + timeout_ns;
	struct timespec deadline = { (time_t)(end / OP_NS_PER_S), (long)(end % OP_NS_PER_S) };
	bool done;

	pthread_mutex_lock(&recorder->lock);
	while (!(done = !recorder->busy && !has_queued_work(recorder)) &&
	       !pthread_cond_clockwait(&recorder->changed, &recorder->lock, CLOCK_MONOTONIC,
				       &deadline))
		;
	pthread_mutex_unlock(&recorder->lock);
	return done;
}

bool recorder_take_pruned(struct recorder *recorder)
{
	pthread_mutex_lock(&recorder->lock);

	bool has_pruned = recorder->has_pruned;

	recorder->has_pruned = false;
	pthread_mutex_unlock(&recorder->lock);
	return has_pruned;
}

bool recorder_check(struct recorder *recorder, struct op_error *err)
{
	if (recorder->failing)
		return op_fail(err, "%s; the latest samples are not in the session",
			       recorder->failure.text);
	return true;
}
