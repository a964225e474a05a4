#include "libpp/symbolize/finder.h"

#include "libdb/session/store.h"
#include "libimage/debug_file.h"
#include "libimage/packed.h"
#include "libop/base/file.h"
#include "libpp/symbolize/debuginfod.h"

struct search {
	struct pp_finder *finder;
	const struct db_image_key *key;
	struct pp_binary *binary;
	bool saw_other_build;
	bool takes_any_time; /* of an image that is known only by its time */
};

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
		bool is_rooted = false;

		vec_each(root, finder->roots) {
			OP_AUTO_FREE char *rooted =
				concat(*root, "/", *directory + (**directory == '/'), NULL);

			if (**root && op_is_directory(rooted)) {
				op_list_files(rooted, &finder->listing);
				is_rooted = true;
			}
		}
		if (!is_rooted)
			op_list_files(*directory, &finder->listing);
	}
	vec_sort(&finder->listing, compare_paths);
}

/* Names come with the session, so this is worth its time only for lines or code. */
static void list_kernel_files(struct pp_finder *finder)
{
	static const char *const trees[] = { "/usr/lib/debug/lib/modules/", "/lib/modules/" };

	if (finder->has_kernel_files || !finder->kernel_release || !*finder->kernel_release)
		return;
	finder->has_kernel_files = true;
	for (size_t i = 0; i < ARRAY_SIZE(trees); i++) {
		OP_AUTO_FREE char *tree = concat(finder->roots->items[0], trees[i],
						 lbasename(finder->kernel_release), NULL);

		op_list_files(tree, &finder->listing);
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
	struct image_file *file = op_has_suffix(path, ".xz") || op_has_suffix(path, ".zst")
					  ? image_file_open_packed(path)
					  : image_file_open(path);

	if (!file || !image_file_is_cut_short(file))
		return file;
	op_notify(search->finder->notifier, "warning: %s is cut short, so it is not used", path);
	image_file_close(file);
	return NULL;
}

static bool is_wanted(const struct search *search, const struct image_file *file)
{
	const struct image_file *found = search->binary->file;

	if (search->key->classic_time && !found)
		return search->takes_any_time ||
		       (uint64_t)file->status.st_mtime + 1 == search->key->classic_time;

	struct op_image_id id = image_file_id(file), wanted = search->key->classic_time
								      ? image_file_id(found)
								      : search->key->id;

	return op_image_id_equal(&id, &wanted);
}

static void try_path(struct search *search, const char *path)
{
	struct pp_binary *binary = search->binary;
	struct image_file *file = is_satisfied(binary) ? NULL : open_whole(search, path);

	if (!file)
		return;

	if (!file->elf || !is_wanted(search, file)) {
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
	if (key->kind == DB_IMAGE_MODULE && *key->name == '/' && !key->classic_time)
		list_kernel_files(search->finder);
	try_listed(search, name, key->kind == DB_IMAGE_MODULE ? ".ko" : "");
	try_listed(search, name, ".ko.xz");
	try_listed(search, name, ".ko.zst");
	try_listed(search, name, ".debug");
	if (key->kind == DB_IMAGE_KERNEL && !key->classic_time)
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

	if (!key->classic_time && !key->id.size)
		op_notify(notifier,
			  "warning: %s was not a readable ELF file when it was sampled, or had no "
			  "build ID and over 1 GiB, so its samples have no names",
			  key->name);
	else if (!key->classic_time && search->saw_other_build)
		op_notify(notifier,
			  "warning: %s is no longer the build that ran (ID %s), so its samples "
			  "have no names; point -p at a copy of that build",
			  key->name, op_image_id_text(&key->id).hex);
	else
		op_notify(notifier, "warning: %s could not be found.", key->name);
}

static void try_paths(struct search *search)
{
	const char *name = search->key->name;

	if (*name == '/' && strcmp(name, DB_KERNEL_NAME) != 0) {
		vec_each(root, search->finder->roots) {
			OP_AUTO_FREE char *path = concat(*root, name, NULL);

			try_path(search, path);
		}
	}
	try_search_dirs(search);
}

/* Nothing shows which file ran, so OProfile's rule holds: the time, or else a warning. */
static void try_by_time(struct search *search)
{
	const struct db_image_key *key = search->key;

	if (key->kind == DB_IMAGE_ANON || !strcmp(key->name, DB_KERNEL_NAME) ||
	    !strcmp(key->name, DB_NO_VMLINUX_NAME))
		return;
	try_paths(search);
	if (search->binary->file)
		return;
	search->takes_any_time = true;
	try_paths(search);
	if (search->binary->file && key->classic_time > 1)
		op_notify(search->finder->notifier,
			  "warning: %s has another time than the binary that was sampled; if it is "
			  "another build, its names are wrong",
			  search->binary->file->path);
}

char *pp_finder_locate(struct pp_finder *finder, const struct db_image_key *key)
{
	OP_CLEANUP(pp_binary_close) struct pp_binary binary = { 0 };
	struct search search = { .finder = finder, .key = key, .binary = &binary };

	if (key->classic_time)
		try_by_time(&search);
	else if (key->id.size)
		try_paths(&search);
	return binary.file ? lrealpath(binary.file->path) : NULL;
}

static void try_distribution_vmlinux(struct search *search)
{
	static const char *const places[][2] = { { "/usr/lib/debug/boot/vmlinux-", "" },
						 { "/usr/lib/debug/lib/modules/", "/vmlinux" },
						 { "/lib/modules/", "/build/vmlinux" },
						 { "/boot/vmlinux-", "" } };
	const struct pp_finder *finder = search->finder;

	for (size_t i = 0; search->key->kind == DB_IMAGE_KERNEL && finder->kernel_release &&
			   i < ARRAY_SIZE(places);
	     i++) {
		OP_AUTO_FREE char *path = concat(finder->roots->items[0], places[i][0],
						 finder->kernel_release, places[i][1], NULL);

		try_path(search, path);
	}
}

/* Not the kernel's files, which are huge, and whose names the session has. */
static void try_servers(struct search *search)
{
	for (enum pp_fetch what = search->binary->file ? PP_FETCH_DEBUG : PP_FETCH_EXECUTABLE;
	     what <= PP_FETCH_DEBUG && !is_satisfied(search->binary); what++) {
		OP_AUTO_FREE char *path =
			pp_debuginfod_fetch(&search->key->id, what, search->finder->notifier);

		if (path)
			try_path(search, path);
	}
}

void pp_finder_open(struct pp_finder *finder, const struct db_image *image,
		    struct pp_binary *binary)
{
	const struct db_image_key *key = &image->key;
	struct search search = { .finder = finder, .key = key, .binary = binary };

	*binary = (struct pp_binary){ 0 };
	if (key->classic_time) {
		try_by_time(&search);
	} else if (key->id.size) {
		try_paths(&search);
		try_stores(&search);
		try_distribution_vmlinux(&search);
	}
	vec_each(root, finder->roots) {
		if (binary->file && !is_satisfied(binary))
			offer_debug(binary, image_debug_file_find(binary->file, *root, key->name,
								  finder->notifier));
	}
	if (key->kind == DB_IMAGE_FILE)
		try_servers(&search);
	if (binary->file && !binary->debug && !richness(binary->file))
		offer_debug(binary, image_mini_debug_open(binary->file, finder->notifier));
	if (!binary->file &&
	    (key->kind == DB_IMAGE_FILE || (key->kind == DB_IMAGE_MODULE && key->classic_time)))
		explain_missing(&search);
}

void pp_binary_close(struct pp_binary *binary)
{
	image_file_close(binary->file);
	image_file_close(binary->debug);
	*binary = (struct pp_binary){ 0 };
}
