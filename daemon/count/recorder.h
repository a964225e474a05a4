/*
 * Does all writing to a session on a thread of its own, so that a slow disk never holds up the
 * thread that drains the rings. What cannot be written is kept, and tried again with the next
 * flush.
 */
#ifndef DAEMON_RECORDER_H
#define DAEMON_RECORDER_H

#include "libdb/session/writer.h"
#include "libimage/elf_file.h"

struct recorder;

/* Opens the current session. The directory and the notifier must outlive the recorder. */
struct recorder *recorder_start(const struct db_dir *dir, struct db_writer_options options,
				const struct op_notifier *notifier, struct op_error *err);

/* Finishes what it was given first. */
void recorder_stop(struct recorder *recorder);

/* Takes over the contents of `flush`. In a timeline, a fold ends the slice. */
void recorder_submit(struct recorder *recorder, struct db_data *flush, bool fold_after);

/* Keeps a copy of the image in the store. Takes over `file`. */
void recorder_capture(struct recorder *recorder, const struct db_image_key *key,
		      struct image_file *file);

/* Whether it has done all that it was given, now or within the time allowed. */
bool recorder_wait(struct recorder *recorder, uint64_t timeout_ns);

/* Once it has: whether every flush is in the session. */
bool recorder_check(struct recorder *recorder, struct op_error *err);

/* Whether copies of binaries have been deleted since the last call, and may be needed again. */
bool recorder_take_pruned(struct recorder *recorder);

#endif
