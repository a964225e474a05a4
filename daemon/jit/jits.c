#include "daemon/jit/jits.h"

#include <inttypes.h>

#include "daemon/jit/file.h"
#include "daemon/space/processes.h"
#include "libop/base/clock.h"

#define MAX_WAITING 1000000

/* An address that has been counted without a name. */
struct waiting {
	uint64_t address;
	struct mapping region; /* holds its code */
};

struct jit_process {
	uint32_t tgid;
	struct code *application; /* held; another one means an exec */
	uint64_t last_look;
	bool has_news;
	struct jit_file file;
	struct jit_map map;
	VEC(struct waiting) waiting;
	struct op_index index;
};

static void process_free(struct jit_process *process)
{
	vec_each(waiting, &process->waiting)
		code_release(waiting->region.code);
	vec_free(&process->waiting);
	op_index_free(&process->index);
	jit_map_free(&process->map);
	jit_file_close(&process->file);
	code_release(process->application);
	free(process);
}

void jits_free(struct jits *jits)
{
	vec_each(process, &jits->processes)
		process_free(*process);
	vec_free(&jits->processes);
}

static struct jit_process *process_for(struct jits *jits, const struct sample *sample,
				       const struct address_space *space)
{
	vec_each(process, &jits->processes) {
		if ((*process)->tgid == sample->tgid &&
		    (*process)->application == space->application)
			return *process;
	}

	struct jit_process *process = *vec_push(&jits->processes, XCNEW(struct jit_process));

	process->tgid = sample->tgid;
	process->application = code_hold(space->application);
	jit_file_open(&process->file, sample->tgid, space->saw_birth ? space->born : 0);
	jit_map_init(&process->map, sample->tgid, sample->time);
	return process;
}

static void look(struct jit_process *process)
{
	process->last_look = op_monotonic_ns();
	process->has_news |= jit_file_read(&process->file, &process->map);
}

static void remember(struct jit_process *process, uint64_t address, const struct mapping *region)
{
	uint32_t hash = op_hash_mix(0, address), id;

	index_each(id, &process->index, hash) {
		if (process->waiting.items[id].address == address &&
		    process->waiting.items[id].region.code == region->code)
			return;
	}
	if (process->waiting.count == MAX_WAITING)
		return;
	op_index_add(&process->index, hash, (uint32_t)process->waiting.count);
	code_hold(vec_push(&process->waiting, (struct waiting){ address, *region })->region.code);
}

/* Some runtimes keep their code in a file that is no ELF. */
static bool may_be_generated(const struct located_frame *frame)
{
	const struct db_image_key *key = &frame->code->key;

	return frame->mapping &&
	       (key->kind == DB_IMAGE_ANON || (key->kind == DB_IMAGE_FILE && !key->id.size));
}

void jits_place(struct jits *jits, const struct sample *sample, const struct address_space *space,
		struct located_frame *frame)
{
	if (!may_be_generated(frame))
		return;

	struct jit_process *process = process_for(jits, sample, space);
	uint64_t address = frame->offset - frame->mapping->offset + frame->mapping->start;

	if (sample->time > process->last_look)
		look(process);

	const struct jit_entry *entry = jit_map_find(&process->map, address);

	if (!entry) {
		remember(process, address, frame->mapping);
		return;
	}
	frame->code = process->map.code;
	frame->offset = address - entry->start + entry->offset;
}

static void name_late(const struct jit_map *map, const struct waiting *waiting,
		      const struct jit_entry *entry, struct db_data *flush)
{
	const struct mapping *region = &waiting->region;
	uint64_t start = OP_MAX(entry->start, region->start);
	struct db_symbol symbol;

	if (name_table_find(&map->code->names, entry->offset, &symbol))
		db_data_add_symbol(flush, db_data_add_image(flush, &region->code->key, 0),
				   (struct db_symbol){ start - region->start + region->offset,
						       entry->end - start, symbol.name });
	code_release(region->code);
}

static void name_waiting(struct jit_process *process, struct db_data *flush)
{
	size_t kept = 0;

	op_index_clear(&process->index);
	vec_each(waiting, &process->waiting) {
		const struct jit_entry *entry = jit_map_find(&process->map, waiting->address);

		if (entry) {
			name_late(&process->map, waiting, entry, flush);
			continue;
		}
		op_index_add(&process->index, op_hash_mix(0, waiting->address), (uint32_t)kept);
		process->waiting.items[kept++] = *waiting;
	}
	process->waiting.count = kept;
	process->has_news = false;
}

static void tell_faults(const struct jit_process *process, const struct op_notifier *notifier)
{
	uint64_t bad = process->map.bad_lines + process->file.has_loose_end;

	if (process->file.refusal)
		op_notify(notifier, "/tmp/%s is not used for names, since %s", process->file.name,
			  process->file.refusal);
	else if (bad)
		op_notify(notifier,
			  "/tmp/%s has %" PRIu64 " line%s not of the form START SIZE NAME",
			  process->file.name, bad, op_plural(bad));
}

void jits_catch_up(struct jits *jits, const struct processes *processes, bool is_last,
		   struct db_data *flush)
{
	size_t kept = 0;

	vec_each(slot, &jits->processes) {
		struct jit_process *process = *slot;
		const struct address_space *space =
			processes_space(processes, process->tgid, UINT64_MAX);

		look(process);
		if (process->has_news)
			name_waiting(process, flush);
		if (!is_last && space && space->application == process->application) {
			jits->processes.items[kept++] = process;
			continue;
		}
		tell_faults(process, jits->notifier);
		process_free(process);
	}
	jits->processes.count = kept;
}
