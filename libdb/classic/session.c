#include "libdb/classic/session.h"

#include <fcntl.h>
#include <libiberty/hashtab.h>
#include <linux/perf_event.h>

#include "libdb/classic/cpu_types.h"
#include "libdb/classic/file.h"
#include "libdb/classic/path.h"
#include "libdb/format/block.h"
#include "libdb/stacks.h"
#include "libop/events/generic.h"

struct sample_file {
	char *text; /* that the path points into */
	struct db_classic_path path;
	struct db_classic_file file;
};

struct session {
	const char *path;
	const struct op_notifier *notifier;
	struct db_data *data;
	VEC(struct sample_file) files;
	/* What the headers say of each image, for the paths that name it without saying so. */
	VEC(struct db_image_key) known;
	struct op_index known_index;
	struct db_run run;
	struct op_event_table event_table;
};

bool db_is_classic_session(int session_fd)
{
	return faccessat(session_fd, "manifest", F_OK, 0) &&
	       (!faccessat(session_fd, "{root}", F_OK, 0) ||
		!faccessat(session_fd, "{kern}", F_OK, 0));
}

static void load_sample_file(struct session *session, const char *path, const char *relative)
{
	struct sample_file entry = { xstrdup(relative) };
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	struct op_error err;

	if (!op_read_file(AT_FDCWD, path, DB_SIZE_LIMIT, &bytes))
		op_error_set_errno(&err, "unreadable");
	else if (!db_classic_path_parse(entry.text, &entry.path))
		op_error_set(&err, "not named as a sample file is");
	else if (db_classic_parse(&bytes, &entry.file, &err)) {
		vec_push(&session->files, entry);
		return;
	}
	op_notify(session->notifier, "warning: %s is %s; its samples are missing from this report",
		  path, err.text);
	free(entry.text);
}

static void load_statistic(struct session *session, const char *path, const char *relative)
{
	const char *name = lbasename(relative);
	uint64_t count = (uint64_t)OP_MAX(op_read_number(path, 0), 0);

	if (op_skip_prefix(relative, "stats/throttled/"))
		session->run.lost[DB_LOST_THROTTLED]++;
	else if (strstr(name, "_overflow") || !strcmp(name, "lost_records_by_kernel"))
		session->run.lost[DB_LOST_RING_FULL] += count;
	else if (strstr(name, "lost_") && !strstr(name, "bt_"))
		session->run.lost[DB_LOST_NO_MAPPING] += count;
}

static void load_files(struct session *session)
{
	OP_CLEANUP(op_strings_free) op_strings paths = { 0 };

	op_list_files(session->path, &paths);
	vec_each(path, &paths) {
		const char *relative = *path + strlen(session->path);

		relative += strspn(relative, "/");
		if (op_skip_prefix(relative, "stats/"))
			load_statistic(session, *path, relative);
		else if ((op_skip_prefix(relative, "{root}/") ||
			  op_skip_prefix(relative, "{kern}/")) &&
			 !op_has_suffix(relative, ".jo"))
			load_sample_file(session, *path, relative);
	}
}

/* A region is known by its place, since an arc's path may have the wrong name for it. */
static struct db_image_key *find_known(struct session *session, const struct db_image_key *key)
{
	bool is_region = key->kind == DB_IMAGE_ANON;
	uint32_t hash = is_region ? op_hash_mix(key->tgid, key->start)
				  : op_hash_mix(0, htab_hash_string(key->name)),
		 id;

	index_each(id, &session->known_index, hash) {
		struct db_image_key *known = &session->known.items[id];

		if (known->tgid == key->tgid && known->start == key->start &&
		    known->end == key->end && (is_region || !strcmp(known->name, key->name)))
			return known;
	}
	op_index_add(&session->known_index, hash, (uint32_t)session->known.count);
	return vec_push(&session->known, *key);
}

static void learn(struct session *session, const struct db_image_key *key, bool is_kernel,
		  uint64_t mtime)
{
	struct db_image_key *known = find_known(session, key);
	bool is_module = !strchr(key->name + 1, '/') && !strstr(key->name, "vmlinux");

	if (is_kernel && key->kind == DB_IMAGE_FILE)
		known->kind = is_module ? DB_IMAGE_MODULE : DB_IMAGE_KERNEL;
	known->classic_time = OP_MAX(known->classic_time, mtime + 1);
}

static void learn_images(struct session *session)
{
	vec_each(entry, &session->files)
		learn(session, &entry->path.image, entry->file.header.is_kernel,
		      entry->file.header.mtime);
	vec_each(entry, &session->files) {
		learn(session, &entry->path.application, false, 0);
		if (entry->path.callee.name)
			learn(session, &entry->path.callee, entry->file.header.cg_to_is_kernel, 0);
	}
}

static uint32_t add_image(struct session *session, const struct db_image_key *key, uint64_t mtime)
{
	struct db_image_key known = *find_known(session, key);

	/* Appending after a rebuild leaves files of two builds under one name. */
	if (mtime && known.kind == DB_IMAGE_FILE)
		known.classic_time = mtime + 1;
	return db_data_add_image(session->data, &known, known.classic_time - 1);
}

/* The files hold no description. The first two are the words that reports have always had. */
static const char *describe(const struct op_event_table *table, const char *name, const char *cpu)
{
	const struct op_entry *known = op_generic_find_any(table, name)
					       ?: op_event_table_find(table, OP_ENTRY_EVENT, name);

	if (op_skip_prefix(cpu, "x86-64/") && !strcmp(name, "CPU_CLK_UNHALTED"))
		return "CPU Clocks not Halted";
	if (!strcmp(name, "DATA_CACHE_ACCESSES"))
		return "Data Cache Accesses";
	return known ? known->text : "no description";
}

static uint32_t add_event(struct session *session, const struct sample_file *entry)
{
	const struct db_classic_header *header = &entry->file.header;
	struct op_event event = { .count = entry->path.count,
				  .unit_mask = entry->path.unit_mask,
				  .kernel = true,
				  .user = true,
				  .type = PERF_TYPE_RAW,
				  .config = header->ctr_event };

	snprintf(event.name, sizeof(event.name), "%s", entry->path.event);
	snprintf(event.description, sizeof(event.description), "%s",
		 describe(&session->event_table, event.name,
			  db_classic_cpu(header->version, header->cpu_type).name));
	snprintf(event.mask_text, sizeof(event.mask_text), "%s",
		 event.unit_mask ? "no description" : OP_NO_MASK_TEXT);
	return db_data_add_event(session->data, &event);
}

/* The caller's half is a return address; we keep the last byte of the call. */
static void add_arc(struct db_data *data, uint32_t caller, uint32_t callee, uint32_t context,
		    const struct db_classic_entry *arc)
{
	uint32_t from = db_data_add_node(
		data, (struct db_node){ OP_MAX(arc->key >> 32, 1) - 1, caller, OP_NO_ID });

	vec_push(&data->stacks,
		 (struct db_stack){ arc->count,
				    db_data_add_node(data, (struct db_node){ (uint32_t)arc->key,
									     callee, from }),
				    context });
}

static void add_counts(struct session *session, const struct sample_file *entry)
{
	const struct db_classic_path *path = &entry->path;
	uint32_t image = add_image(session, &path->image, entry->file.header.mtime);
	uint32_t application = strcmp(path->application.name, path->image.name)
				       ? add_image(session, &path->application, 0)
				       : image;
	uint32_t callee = path->callee.name ? add_image(session, &path->callee, 0) : OP_NO_ID;
	uint32_t context = db_data_add_context(
		session->data,
		&(struct db_context){ add_event(session, entry), application, path->tgid, path->tid,
				      path->cpu, "", path->callee.name ? DB_ARCS : DB_NO_CALLS });

	vec_each(count, &entry->file.entries) {
		if (count->count && path->callee.name) {
			add_arc(session->data, image, callee, context, count);
		} else if (count->count) {
			db_data_add_count(session->data, image,
					  (struct db_count){ count->key, count->count, context });
			session->run.samples += count->count;
		}
	}
}

static void add_run(struct session *session, const struct db_classic_header *header)
{
	struct db_classic_cpu cpu = db_classic_cpu(header->version, header->cpu_type);
	struct db_run *run = &session->run;
	double speed = header->cpu_speed;
	OP_AUTO_FREE char *real_path = lrealpath(session->path);

	run->id = (uint64_t)htab_hash_string(real_path) << 32 ^ run->samples;
	run->finished = true;
	run->machine = (char *)cpu.name;
	run->cpu_model = (char *)cpu.label;
	run->source = (char *)"OProfile";
	/* The field is in MHz, but some releases put kHz there. */
	if (speed > 0 && speed < 1e8)
		run->cpu_khz = (uint64_t)((speed > 1e5 ? speed : speed * 1000) + 0.5);
	db_data_add_run(session->data, run);
}

void db_classic_read(const char *path, struct db_data *data, const struct op_notifier *notifier)
{
	struct session session = { path, notifier, data };

	struct op_error err;

	if (!op_event_table_load(&session.event_table, &err))
		op_notify(notifier, "warning: %s", err.text);
	load_files(&session);
	learn_images(&session);
	vec_each(entry, &session.files)
		add_counts(&session, entry);
	if (session.files.count)
		add_run(&session, &session.files.items[0].file.header);
	vec_each(entry, &session.files) {
		free(entry->text);
		db_classic_file_free(&entry->file);
	}
	vec_free(&session.files);
	vec_free(&session.known);
	op_event_table_free(&session.event_table);
	op_index_free(&session.known_index);
}
