#include "daemon/count/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

#include "daemon/space/mapped_file.h"
#include "libdb/session/store.h"
#include "libdb/stacks.h"
#include "libimage/debug_file.h"
#include "libop/base/clock.h"

struct capture {
	char *name;
	struct op_image_id id;
	struct image_file *file;
};

struct work {
	VEC(struct capture) captures;
	VEC(struct db_data) flushes;
	bool fold;
};

struct recorder {
	const struct db_dir *dir;
	struct db_writer_options options;
	const struct op_notifier *notifier;
	pthread_t thread;

	pthread_mutex_t lock; /* guards the next four */
	pthread_cond_t changed;
	struct work queue;
	bool busy;
	bool stopping;

	/* The thread's own while it is busy. */
	struct db_writer *writer;
	struct db_data unwritten;
	bool failing;
	bool fold_failing;
	struct op_error failure;
};

static void store_file(struct recorder *recorder, const struct capture *capture,
		       enum db_copy_kind kind, const struct image_file *file)
{
	struct op_error err;

	if (!db_store_add(recorder->dir, &capture->id, kind, file->fd, recorder->options.access,
			  &err))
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
static bool append(struct recorder *recorder, struct op_error *err)
{
	if (recorder->writer && db_writer_append(recorder->writer, &recorder->unwritten, err))
		return true;
	if (recorder->writer && err->errnum != ESTALE)
		return false;
	db_writer_close(recorder->writer);
	recorder->writer = db_writer_open(recorder->dir, DB_CURRENT, recorder->options, err);
	return recorder->writer && db_writer_append(recorder->writer, &recorder->unwritten, err);
}

static void write_unwritten(struct recorder *recorder)
{
	bool was_failing = recorder->failing;

	recorder->failing = !append(recorder, &recorder->failure);
	if (recorder->failing && !was_failing)
		op_notify(recorder->notifier,
			  "%s; holding new samples in memory until there is room",
			  recorder->failure.text);
	else if (!recorder->failing && was_failing)
		op_notify(recorder->notifier, "writing works again, and no sample was lost");
	if (!recorder->failing)
		db_data_free(&recorder->unwritten);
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

static void do_work(struct recorder *recorder, struct work *work)
{
	vec_each(capture, &work->captures)
		store_copy(recorder, capture);
	vec_each(flush, &work->flushes)
		db_data_take(&recorder->unwritten, flush);
	if (work->flushes.count)
		write_unwritten(recorder);
	if (!recorder->failing && (work->fold || db_writer_wants_fold(recorder->writer)))
		fold(recorder);
	vec_free(&work->captures);
	vec_free(&work->flushes);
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
		do_work(recorder, &work);
		pthread_mutex_lock(&recorder->lock);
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
	db_data_free(&recorder->unwritten);
	free(recorder);
}

void recorder_submit(struct recorder *recorder, struct db_data *flush, bool fold_after)
{
	pthread_mutex_lock(&recorder->lock);
	vec_push(&recorder->queue.flushes, *flush);
	recorder->queue.fold |= fold_after;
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

bool recorder_check(struct recorder *recorder, struct op_error *err)
{
	if (recorder->failing)
		return op_fail(err, "%s; the latest samples are not in the session",
			       recorder->failure.text);
	return true;
}
