#include "utils/opcontrol/sessions.h"

#include "daemon/control/channel.h"
#include "libdb/session/store.h"
#include "libop/base/file.h"

/* Without a daemon the directory must be ours, since an operf may be recording there. */
static struct db_dir *open_dir(const struct state *state, struct op_error *err)
{
	struct db_dir *dir = db_dir_open(state_session_dir(state), err);

	if (dir && !state->daemon && !db_dir_claim(dir, err)) {
		db_dir_close(dir);
		return NULL;
	}
	return dir;
}

/* It ends its run in the session that has just been renamed, so no sample falls between the two. */
static bool move_daemon_on(const struct state *state, struct op_error *err)
{
	if (!state->daemon)
		return true;
	if (!channel_ask(state_session_dir(state), CHANNEL_REOPEN, err))
		return false;
	puts("Signalling daemon... done");
	return true;
}

bool sessions_reset(const struct state *state, struct op_error *err)
{
	if (!op_is_directory(state_session_dir(state)))
		return true;

	OP_CLEANUP(db_dir_close_at) struct db_dir *dir = open_dir(state, err);

	if (!dir || !db_dir_discard(dir, DB_CURRENT, err))
		return false;

	/* Also after a failure: if the disk was full, this is what makes room. */
	bool moved = move_daemon_on(state, err);

	if (!db_dir_purge(dir, err))
		return false;
	if (!state->daemon)
		db_store_prune(dir);
	return moved;
}

bool sessions_save(const struct state *state, const char *name, struct op_error *err)
{
	OP_CLEANUP(db_dir_close_at) struct db_dir *dir = open_dir(state, err);

	if (!dir || (state->daemon && !channel_ask(dir->path, CHANNEL_DUMP, err)))
		return false;
	if (db_dir_has_session(dir, DB_CURRENT))
		return db_dir_save(dir, name, err) && move_daemon_on(state, err);
	cli_say("%s/samples has no current session, so there is nothing to save", dir->path);
	return true;
}
