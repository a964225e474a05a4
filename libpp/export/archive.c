#include "libpp/export/archive.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

#include "libdb/session/store.h"
#include "libdb/session/tree.h"
#include "libpp/model/places.h"
#include "libpp/symbolize/source_file.h"

static const struct pp_archived *find(const pp_archive_list *list, const char *to)
{
	vec_each(file, list) {
		if (!strcmp(file->to, to))
			return file;
	}
	return NULL;
}

void pp_archive_list_add(pp_archive_list *list, const char *from, const char *to)
{
	char *inside = op_path_within(to);

	if (find(list, inside))
		free(inside);
	else
		vec_push(list, (struct pp_archived){ xstrdup(from), inside });
}

void pp_archive_list_free(pp_archive_list *list)
{
	vec_each(file, list) {
		free(file->from);
		free(file->to);
	}
	vec_free(list);
}

/* The file that is or will be at `to`, for the caller to free; or NULL. */
static char *occupant_of(const pp_archive_list *list, const char *to,
			 const struct pp_archive_options *options)
{
	const struct pp_archived *listed = find(list, to);
	OP_AUTO_FREE char *old =
		options->shared_tree ? concat(options->shared_tree, to, NULL) : NULL;

	if (listed)
		return xstrdup(listed->from);
	return old && !access(old, F_OK) ? xstrdup(old) : NULL;
}

/* Stripping keeps the build ID, so the size must agree too. */
static bool is_copy_of(const char *path, const struct image_file *file)
{
	OP_CLEANUP(image_file_close_at) struct image_file *other = image_file_open(path);

	if (!other || other->status.st_size != file->status.st_size)
		return false;

	struct op_image_id a = image_file_id(other), b = image_file_id(file);

	return op_image_id_equal(&a, &b);
}

/* At its own path if that is free and is a file's; else by its ID, among the session's copies. */
static char *place_for_binary(const pp_archive_list *list, const struct db_image_key *key,
			      const struct image_file *file,
			      const struct pp_archive_options *options, struct op_error *err)
{
	OP_AUTO_FREE char *own = op_path_within(key->name);
	OP_AUTO_FREE char *occupant = occupant_of(list, own, options);

	if ((key->classic_time || key->kind == DB_IMAGE_FILE) &&
	    (!occupant || is_copy_of(occupant, file)))
		return xstrdup(own);
	if (!key->classic_time)
		return db_store_path(PP_ARCHIVE_SESSION_DIR, &key->id, DB_COPY_BINARY);
	op_error_set(err,
		     "%s and %s are two builds of %s, and OProfile's sessions can find only one in "
		     "an archive; give each build an --output-directory of its own",
		     occupant, file->path, key->name);
	return NULL;
}

static char *place_for_debug_file(const struct db_image_key *key, const struct pp_binary *binary)
{
	GElf_Word crc;
	const char *link = dwelf_elf_gnu_debuglink(binary->file->elf, &crc);
	struct op_image_id id = key->classic_time ? image_file_build_id(binary->file) : key->id;
	struct op_image_id_text text = op_image_id_text(&id);

	if (!key->classic_time)
		return db_store_path(PP_ARCHIVE_SESSION_DIR, &id, DB_COPY_DEBUG);
	if (link)
		return op_format("%.*s.debug/%s", (int)(lbasename(key->name) - key->name),
				 key->name, lbasename(link));
	return op_format("/usr/lib/debug/.build-id/%.2s/%s.debug", text.hex,
			 text.hex + (id.size ? 2 : 0));
}

static bool list_binary(pp_archive_list *list, const struct db_image *image,
			struct pp_finder *finder, const struct pp_archive_options *options,
			struct op_error *err)
{
	OP_CLEANUP(pp_binary_close) struct pp_binary binary;

	pp_finder_open(finder, image, &binary);
	if (!binary.file || binary.file->is_in_memory)
		return true;

	OP_AUTO_FREE char *place = place_for_binary(list, &image->key, binary.file, options, err);
	OP_AUTO_FREE char *debug_place =
		binary.debug ? place_for_debug_file(&image->key, &binary) : NULL;

	if (!place)
		return false;
	pp_archive_list_add(list, binary.file->path, place);
	if (binary.debug && !binary.debug->is_in_memory)
		pp_archive_list_add(list, binary.debug->path, debug_place);
	return true;
}

/* Of two texts the newer stays, since opannotate can tell that it does not fit the older build. */
static void list_source(pp_archive_list *list, const struct pp_source_file *file, const char *path,
			const struct pp_archive_options *options)
{
	OP_AUTO_FREE char *to = op_path_within(path);
	OP_AUTO_FREE char *occupant = occupant_of(list, to, options);
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };
	struct stat status;

	if (occupant && op_read_file(AT_FDCWD, occupant, PP_MAX_SOURCE_BYTES, &text) &&
	    !stat(occupant, &status)) {
		if (text.count == file->text.count &&
		    !memcmp(text.items, file->text.items, text.count))
			return;
		op_notify(options->naming->notifier,
			  "warning: the archive has another text of %s, and keeps only the newer",
			  path);
		if (status.st_mtime > file->status.st_mtime)
			return;
	}
	pp_archive_list_add(list, file->path, path);
}

static void add_source(struct op_pool *sources, struct pp_line line)
{
	if (line.file)
		op_pool_intern(sources, line.file);
}

static void list_sources(pp_archive_list *list, const struct pp_places *places,
			 const struct pp_profile *profile, const struct pp_archive_options *options)
{
	OP_CLEANUP(op_pool_free) struct op_pool sources = { 0 };
	struct pp_source_search search = { .archives = &profile->selection.archives };
	size_t missing = 0;
	struct op_error err;

	vec_each(resolved, &places->images) {
		vec_each(symbol, &resolved->symbols)
			add_source(&sources, symbol->line);
		vec_each(place, &resolved->places) {
			add_source(&sources, place->line);
			vec_each(call, pp_resolved_inlines(resolved, place))
				add_source(&sources, call->call);
		}
	}
	vec_each(path, &sources.strings) {
		OP_CLEANUP(pp_source_file_free) struct pp_source_file file = { 0 };

		if (pp_source_file_read(&file, (struct pp_source_name){ *path }, &search, &err))
			list_source(list, &file, *path, options);
		else
			missing++;
	}
	if (missing)
		op_notify(options->naming->notifier,
			  "warning: %zu of %zu source files could not be read, and are left out",
			  missing, sources.strings.count);
}

bool pp_archive_list_files(pp_archive_list *list, struct pp_profile *profile,
			   const struct pp_archive_options *options, struct op_error *err)
{
	const struct db_data *data = &profile->selection.data;
	struct pp_naming thorough = *options->naming;
	OP_CLEANUP(pp_finder_free)
	struct pp_finder finder = pp_finder_for(profile, options->naming);
	OP_CLEANUP(pp_places_free) struct pp_places places;

	thorough.lines = options->with_sources ? PP_ALL_LINES : PP_NO_LINES;
	thorough.inlines = options->with_sources;
	pp_places_build(&places, profile, &thorough);
	finder.notifier = NULL;
	for (size_t image = 0; image < data->images.count; image++) {
		if (places.images.items[image].places.count &&
		    !list_binary(list, &data->images.items[image], &finder, options, err))
			return false;
	}
	if (options->with_sources)
		list_sources(list, &places, profile, options);
	return true;
}

bool pp_archive_copy(const struct pp_archived *file, const char *archive, struct op_error *err)
{
	struct stat status;
	OP_AUTO_CLOSE int from = op_open_regular(AT_FDCWD, file->from, &status);
	OP_AUTO_CLOSE int root = open(archive, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (from < 0)
		return op_fail_errno(err, "cannot read %s", file->from);

	OP_AUTO_CLOSE int to = db_tree_create(root, file->to + 1, status.st_mode & 0777);

	if (to < 0 || !op_copy_contents(to, from, status.st_size) ||
	    futimens(to, (struct timespec[]){ status.st_atim, status.st_mtim }))
		return op_fail_errno(err, "cannot write %s%s", archive, file->to);
	return true;
}
