#include "daemon/space/processes.h"

#include <libiberty/hashtab.h>

#include "daemon/source/proc_scan.h"
#include "libop/base/clock.h"

#define NAME_SIZE 16
#define RECOVERY_INTERVAL_NS (50 * OP_NS_PER_MS)

struct thread {
	uint32_t tid;
	uint64_t ended; /* 0 while it runs */
	uint64_t renamed;
	char name[NAME_SIZE];
	char former_name[NAME_SIZE];
};

/* It stays for a while after its last thread has ended, since samples come after the exit record.
 */
struct process {
	uint32_t tgid;
	uint64_t last_recovery;
	VEC(struct thread) threads; /* by ID */
	struct address_space *space;
};

struct processes {
	htab_t table;
	struct catalog *catalog;
};

static hashval_t hash_process(const void *process)
{
	return ((const struct process *)process)->tgid;
}

static int same_process(const void *a, const void *b)
{
	return hash_process(a) == hash_process(b);
}

static void free_process(void *item)
{
	struct process *process = item;

	address_space_free(process->space);
	vec_free(&process->threads);
	free(process);
}

struct processes *processes_new(struct catalog *catalog)
{
	struct processes *processes = XNEW(struct processes);

	*processes = (struct processes){ htab_create(64, hash_process, same_process, free_process),
					 catalog };
	return processes;
}

void processes_free(struct processes *processes)
{
	if (processes)
		htab_delete(processes->table);
	free(processes);
}

static struct process *find_process(const struct processes *processes, uint32_t tgid)
{
	return htab_find_with_hash(processes->table, &(struct process){ .tgid = tgid }, tgid);
}

static struct process *ensure_process(struct processes *processes, uint32_t tgid)
{
	/* Asking to insert can move the table, which a sweep over it would not survive. */
	struct process *process = find_process(processes, tgid);

	if (!process) {
		process = XCNEW(struct process);
		process->tgid = tgid;
		*htab_find_slot(processes->table, process, INSERT) = process;
	}
	return process;
}

static struct thread *find_thread(const struct process *process, uint32_t tid)
{
	size_t after = process ? vec_upper_bound(&process->threads, tid, tid) : 0;

	return after && process->threads.items[after - 1].tid == tid
		       ? &process->threads.items[after - 1]
		       : NULL;
}

static struct thread *ensure_thread(struct process *process, uint32_t tid)
{
	struct thread *thread = find_thread(process, tid);

	if (thread)
		return thread;
	/* IDs mostly rise, so this mostly moves nothing. */
	thread = vec_push(&process->threads, (struct thread){ 0 });
	for (; thread > process->threads.items && thread[-1].tid > tid; thread--)
		thread[0] = thread[-1];
	*thread = (struct thread){ .tid = tid };
	return thread;
}

static void name_thread(struct process *process, const struct change *change, const char *name)
{
	struct thread *thread = ensure_thread(process, change->tid);

	memcpy(thread->former_name, thread->name, NAME_SIZE);
	snprintf(thread->name, NAME_SIZE, "%s", name);
	thread->renamed = change->time;
	thread->ended = 0;
}

static void end_threads(struct process *process, uint64_t time)
{
	vec_each(thread, &process->threads)
		thread->ended = thread->ended ?: OP_MAX(time, 1);
}

static void start_afresh(struct process *process, const struct process *parent,
			 const struct change *change)
{
	end_threads(process, change->time);
	process->space =
		address_space_new(change->time, parent ? parent->space : NULL, process->space);
	process->space->saw_birth = !change->is_scanned;
}

static void apply_fork(struct processes *processes, struct process *process,
		       const struct change *change)
{
	const struct process *parent = find_process(processes, change->parent_tgid);
	const struct thread *creator = find_thread(parent, change->parent_tid);
	char name[NAME_SIZE] = "";

	if (creator)
		memcpy(name, creator->name, NAME_SIZE);
	if (change->tgid != change->parent_tgid)
		start_afresh(process, parent, change);
	name_thread(process, change, name);
}

static void apply_map(struct processes *processes, struct address_space *space,
		      const struct change *change, bool only_gaps)
{
	struct mapping mapping = catalog_identify(processes->catalog, change);

	if (!space->application && mapping.code->key.kind == DB_IMAGE_FILE)
		space->application = code_hold(mapping.code);
	if (only_gaps)
		address_space_fill_gaps(space, mapping);
	else
		address_space_map(space, mapping);
	code_release(mapping.code);
}

void processes_apply(struct processes *processes, const struct change *change)
{
	struct process *process = ensure_process(processes, change->tgid);

	if (change->kind == CHANGE_FORK)
		apply_fork(processes, process, change);
	if (change->kind == CHANGE_EXEC || !process->space)
		start_afresh(process, NULL, change);
	if (change->kind == CHANGE_EXEC || change->kind == CHANGE_NAME)
		name_thread(process, change, change->name);
	else if (change->kind == CHANGE_EXIT)
		ensure_thread(process, change->tid)->ended = OP_MAX(change->time, 1);
	else if (change->kind == CHANGE_MAP)
		apply_map(processes, process->space, change, false);
	/* A process without threads would be forgotten. */
	ensure_thread(process, change->tid);
}

const struct address_space *processes_space(const struct processes *processes, uint32_t tgid,
					    uint64_t time)
{
	const struct process *process = find_process(processes, tgid);

	return process && process->space ? address_space_at(process->space, time) : NULL;
}

const char *processes_thread_name(const struct processes *processes, const struct sample *sample)
{
	const struct thread *thread =
		find_thread(find_process(processes, sample->tgid), sample->tid);

	if (!thread)
		return "";
	return sample->time < thread->renamed && *thread->former_name ? thread->former_name
								      : thread->name;
}

static void apply_scanned(void *processes, const struct change *change)
{
	processes_apply(processes, change);
}

static void fill_gaps(void *context, const struct change *change)
{
	struct processes *processes = context;

	if (change->kind == CHANGE_MAP)
		apply_map(processes, find_process(processes, change->tgid)->space, change, true);
}

bool processes_recover(struct processes *processes, const struct sample *sample)
{
	struct process *process = ensure_process(processes, sample->tgid);
	const struct sink sink = { .change = process->space ? fill_gaps : apply_scanned,
				   .context = processes };

	/* /proc knows nothing of the time before the last exec. */
	if ((process->space && sample->time < process->space->born) ||
	    sample->time < process->last_recovery + RECOVERY_INTERVAL_NS)
		return false;
	process->last_recovery = sample->time;
	proc_scan_process((pid_t)sample->tgid, 0, &sink);
	return true;
}

struct sweep {
	struct processes *processes;
	uint64_t time;
};

static int rescan_process(void **slot, void *context)
{
	const struct sweep *sweep = context;
	struct process *process = *slot;

	/* Those that the scan finds come back to life. */
	end_threads(process, sweep->time);
	proc_scan_process((pid_t)process->tgid, sweep->time,
			  &(struct sink){ .change = apply_scanned, .context = sweep->processes });
	return 1;
}

void processes_rescan(struct processes *processes, uint64_t now)
{
	htab_traverse_noresize(processes->table, rescan_process, &(struct sweep){ processes, now });
}

static int forget_in_process(void **slot, void *context)
{
	const struct sweep *sweep = context;
	struct process *process = *slot;
	size_t kept = 0;

	vec_each(thread, &process->threads) {
		if (!thread->ended || thread->ended > sweep->time)
			process->threads.items[kept++] = *thread;
	}
	process->threads.count = kept;
	if (kept)
		address_space_forget(process->space, sweep->time);
	else
		htab_clear_slot(sweep->processes->table, slot);
	return 1;
}

void processes_forget(struct processes *processes, uint64_t time)
{
	htab_traverse(processes->table, forget_in_process, &(struct sweep){ processes, time });
	catalog_trim(processes->catalog);
}

size_t processes_count(const struct processes *processes)
{
	return htab_elements(processes->table);
}
