#include "libpp/symbolize/finder.h"

#include <fts.h>

#include "libdb/session/store.h"
#include "libimage/debug_file.h"
#include "libop/base/file.h"

struct search {
	struct pp_finder *finder;
	const struct db_image_key *key;
	struct pp_binary *binary;
	bool saw_other_build;
};

static void list_directory(char *directory, op_strings *listing)
{
	FTS *tree = fts_open((char *[]){ directory, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);

	if (!tree)
		return;
	for (const FTSENT *entry; (entry = fts_read(tree));) {
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL)
			vec_push(listing, xstrdup(entry->fts_path));
	}
	fts_close(tree);
}

/* The kernel writes "_" in a module's name where its file may have "-" or ",". */
static int compare_names(const char *a, const char *b)
{
	for (;; a++, b++) {
		int left = *a == '-' || *a == ',' ? '_' : *a,
		    right = *b == '-' || *b == ',' ? '_' : *b;

		if (left != right || !left)
			return left - right;
	}
}

static int compare_paths(const void *left, const void *right)
{
	const char *a = *(char *const *)left, *b = *(char *const *)right;

	return compare_names(lbasename(a), lbasename(b)) ?: strcmp(a, b);
}

static void list_search_dirs(struct pp_finder *finder)
{
	if (finder->listed)
		return;
	finder->listed = true;
	vec_each(directory, finder->search_dirs) {
		OP_AUTO_FREE char *rooted = concat(finder->root, "/", *directory, NULL);

		list_directory(*finder->root && op_is_directory(rooted) ? rooted : *directory,
			       &finder->listing);
	}
	vec_sort(&finder->listing, compare_paths);
}

void pp_finder_free(struct pp_finder *finder)
{
	op_strings_free(&finder->listing);
}

static int richness(const struct image_file *file)
{
	if (!file)
		return 0;
	return image_file_has_dwarf(file) ? 2 : image_file_section(file, ".symtab") != NULL;
}

static bool is_satisfied(const struct pp_binary *binary)
{
	return binary->file && OP_MAX(richness(binary->file), richness(binary->debug)) == 2;
}

/* Takes over `file`, and keeps it if it tells more than what we have. */
static void offer_debug(struct pp_binary *binary, struct image_file *file)
{
	if (richness(file) > OP_MAX(richness(binary->file), richness(binary->debug))) {
		image_file_close(binary->debug);
		binary->debug = file;
	} else {
		image_file_close(file);
	}
}

static struct image_file *open_whole(const struct search *search, const char *path)
{
	struct image_file *file = image_file_open(path);

	if (!file || !image_file_is_cut_short(file))
		return file;
	op_notify(search->finder->notifier, "warning: %s is cut short, so it is not used", path);
	image_file_close(file);
	return NULL;
}

static void try_path(struct search *search, const char *path)
{
	struct pp_binary *binary = search->binary;
	struct image_file *file = is_satisfied(binary) ? NULL : open_whole(search, path);

	if (!file)
		return;

	struct op_image_id id = image_file_id(file);

	if (!file->elf || !op_image_id_equal(&id, &search->key->id)) {
		search->saw_other_build = true;
		image_file_close(file);
	} else if (!binary->file && image_file_has_code(file)) {
		binary->file = file;
	} else {
		offer_debug(binary, file);
	}
}

static void try_listed(struct search *search, const char *name, const char *suffix)
{
	OP_AUTO_FREE char *wanted = concat(name, suffix, NULL);
	const op_strings *listing = &search->finder->listing;
	size_t low = 0, high = listing->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare_names(lbasename(listing->items[middle]), wanted) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < listing->count && !compare_names(lbasename(listing->items[low]), wanted);
	     low++)
		try_path(search, listing->items[low]);
}

static void try_search_dirs(struct search *search)
{
	const struct db_image_key *key = search->key;
	const char *name = lbasename(key->name);

	if (is_satisfied(search->binary))
		return;
	list_search_dirs(search->finder);
	try_listed(search, name, key->kind == DB_IMAGE_MODULE ? ".ko" : "");
	try_listed(search, name, ".debug");
	if (key->kind == DB_IMAGE_KERNEL)
		try_listed(search, "vmlinux", "");
}

static void try_stores(struct search *search)
{
	bool had_file = search->binary->file;

	vec_each(session_dir, search->finder->session_dirs) {
		OP_AUTO_FREE char *path =
			db_store_path(*session_dir, &search->key->id, DB_COPY_BINARY);
		OP_AUTO_FREE char *debug_path =
			db_store_path(*session_dir, &search->key->id, DB_COPY_DEBUG);

		try_path(search, path);
		if (search->binary->file && !is_satisfied(search->binary))
			offer_debug(search->binary, open_whole(search, debug_path));
	}
	search->binary->is_stored_copy = !had_file && search->binary->file;
}

static void explain_missing(const struct search *search)
{
	const struct op_notifier *notifier = search->finder->notifier;
	const struct db_image_key *key = search->key;

	if (!key->id.size)
		op_notify(notifier,
			  "warning: %s was not a readable ELF file when it was sampled, so its "
			  "samples have no names",
			  key->name);
	else if (search->saw_other_build)
		op_notify(notifier,
			  "warning: %s is no longer the build that ran (ID %s), so its samples "
			  "have no names; point -p at a copy of that build",
			  key->name, op_image_id_text(&key->id).hex);
	else
		op_notify(notifier, "warning: %s could not be found.", key->name);
}

void pp_finder_open(struct pp_finder *finder, const struct db_image *image,
		    struct pp_binary *binary)
{
	const struct db_image_key *key = &image->key;
	struct search search = { .finder = finder, .key = key, .binary = binary };
	OP_AUTO_FREE char *path = concat(finder->root, key->name, NULL);

	*binary = (struct pp_binary){ 0 };
	if (key->id.size) {
		if (key->name[0] == '/' && strcmp(key->name, DB_KERNEL_NAME) != 0)
			try_path(&search, path);
		try_search_dirs(&search);
		try_stores(&search);
	}
	if (binary->file && !is_satisfied(binary))
		offer_debug(binary, image_debug_file_find(binary->file, finder->root, key->name,
							  finder->notifier));
	if (!binary->file && key->kind == DB_IMAGE_FILE)
		explain_missing(&search);
}

void pp_binary_close(struct pp_binary *binary)
{
	image_file_close(binary->file);
	image_file_close(binary->debug);
	*binary = (struct pp_binary){ 0 };
}
