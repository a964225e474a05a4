/*
 * usage: replay_timeline SESSION DIR MINUTES MAX-SIZE
 * Writes that many slices of a minute, up to now, from those of a real timeline taken in turn.
 */
#include <stdio.h>

#include "libdb/session/reader.h"
#include "libdb/session/writer.h"

#define MINUTE_MS 60000

static bool replay(struct db_writer *writer, struct db_data *slice, int64_t from_ms,
		   struct op_error *err)
{
	slice->runs.items[0].covered = (struct op_span){ from_ms, from_ms + MINUTE_MS };
	slice->runs.items[0].duration_ns = MINUTE_MS * OP_NS_PER_MS;
	if (!db_writer_append(writer, slice, err) || !db_writer_fold(writer, err))
		return false;
	db_writer_trim(writer);
	return true;
}

static bool wants_all(void *context, const struct db_image_key *application,
		      const struct db_image_key *image)
{
	(void)context, (void)application, (void)image;
	return true;
}

static bool run(char **words, struct op_error *err)
{
	struct db_writer_options options = { 0 };
	db_slices slices = { 0 };
	int64_t minutes = atol(words[2]), now_ms = op_unix_ms() / MINUTE_MS * MINUTE_MS;
	OP_CLEANUP(db_dir_close_at) struct db_dir *dir = db_dir_open(words[1], err);
	bool ok = dir &&
		  op_timeline_parse((const char *[]){ "60", NULL, words[3] }, &options.timeline,
				    err) &&
		  db_session_list_slices(words[0], &slices, err) && slices.count;
	struct db_writer *writer = ok ? db_writer_open(dir, DB_CURRENT, options, err) : NULL;
	OP_AUTO_FREE struct db_data *sources = XCNEWVEC(struct db_data, slices.count);

	for (size_t i = 0; ok && i < slices.count; i++)
		ok = db_session_read(
			words[0],
			&(struct db_filter){
				wants_all, NULL, true, { .only_serial = slices.items[i].serial } },
			&sources[i], NULL, err);
	for (int64_t left = minutes; writer && ok && left; left--)
		ok = replay(writer, &sources[(size_t)left % slices.count],
			    now_ms - left * MINUTE_MS, err);
	for (size_t i = 0; i < slices.count; i++)
		db_data_free(&sources[i]);
	vec_free(&slices);
	db_writer_close(writer);
	return ok && writer;
}

int main(int argc, char **argv)
{
	struct op_error err = { .text = "usage: replay_timeline SESSION DIR MINUTES MAX-SIZE" };

	if (argc == 5 && run(argv + 1, &err))
		return 0;
	fprintf(stderr, "%s\n", err.text);
	return 1;
}
