#include "daemon/space/catalog.h"

#include <libiberty/hashtab.h>

#include "daemon/space/mapped_file.h"
#include "daemon/space/vdso.h"
#include "libop/base/clock.h"

#define DELETED " (deleted)"
#define TRIM_ABOVE 2048

/* A file is known by its path and by its build ID if the kernel gave that, else by its status. */
struct entry {
	const char *path;
	struct op_image_id build_id;
	uint64_t inode;
	uint64_t change_ns;
	struct code *code;
};

struct vdso {
	struct code *code;
	struct image_file *file;
};

struct catalog {
	htab_t entries;
	struct vdso vdsos[2]; /* the other ABI's, and ours */
};

static hashval_t hash_entry(const void *item)
{
	const struct entry *entry = item;

	return iterative_hash(entry->build_id.bytes, entry->build_id.size,
			      op_hash_mix(htab_hash_string(entry->path), entry->change_ns));
}

static int entries_equal(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->inode == b->inode && a->change_ns == b->change_ns &&
	       op_image_id_equal(&a->build_id, &b->build_id) && !strcmp(a->path, b->path);
}

static void free_entry(void *item)
{
	code_release(((struct entry *)item)->code);
	free(item);
}

struct catalog *catalog_new(void)
{
	struct catalog *catalog = XCNEW(struct catalog);

	catalog->entries = htab_create(64, hash_entry, entries_equal, free_entry);
	return catalog;
}

void catalog_free(struct catalog *catalog)
{
	if (!catalog)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(catalog->vdsos); i++) {
		code_release(catalog->vdsos[i].code);
		image_file_close(catalog->vdsos[i].file);
	}
	htab_delete(catalog->entries);
	free(catalog);
}

/* `file` is NULL if the kernel named the build, or if the file is out of reach. */
static struct code *find_or_add(struct catalog *catalog, struct entry wanted,
				const struct image_file *file)
{
	struct entry **slot = (struct entry **)htab_find_slot(catalog->entries, &wanted, INSERT);

	if (!*slot) {
		struct db_image_key key = { .kind = DB_IMAGE_FILE,
					    .name = wanted.path,
					    .id = file && file->elf ? image_file_id(file)
								    : wanted.build_id };

		wanted.code = code_new(&key);
		wanted.path = wanted.code->key.name;
		*slot = xmemdup(&wanted, sizeof(wanted), sizeof(wanted));
	}
	return code_hold((*slot)->code);
}

/* A file that is overwritten in place keeps its inode. */
static bool changed_since(const struct stat *status, uint64_t monotonic_ns)
{
	uint64_t unix_ns = op_clock_ns(CLOCK_REALTIME) - op_monotonic_ns() + monotonic_ns;

	/* Unlinking touches the ctime too, but an unlinked file is not overwritten. */
	return monotonic_ns && status->st_nlink && op_timespec_ns(status->st_ctim) > unix_ns &&
	       op_timespec_ns(status->st_ctim) <= op_clock_ns(CLOCK_REALTIME);
}

static struct code *identify_file(struct catalog *catalog, const struct change *map)
{
	OP_AUTO_FREE char *path = xstrdup(map->name);
	struct entry wanted = { .path = path, .build_id = map->build_id };

	if (op_has_suffix(path, DELETED))
		path[strlen(path) - strlen(DELETED)] = '\0';
	if (map->build_id.size)
		return find_or_add(catalog, wanted, NULL);

	OP_CLEANUP(image_file_close_at)
	struct image_file *file = mapped_file_open(&(struct mapped_file){
		map->tgid, map->start, map->start + map->length, path, .inode = map->inode });

	if (!file || changed_since(&file->status, map->time))
		return find_or_add(catalog, wanted, NULL);
	wanted.inode = map->inode;
	/* A JIT's backing file is written all the time, and is no ELF. */
	wanted.change_ns = file->elf ? op_timespec_ns(file->status.st_ctim) : 0;
	return find_or_add(catalog, wanted, file);
}

static struct code *identify_vdso(struct catalog *catalog, const struct change *map)
{
	struct vdso *vdso = &catalog->vdsos[vdso_is_ours(map->start)];
	struct db_image_key key = { .kind = DB_IMAGE_VDSO, .name = map->name };

	if (!vdso->file) {
		vdso->file = vdso_open(map);
		if (!vdso->file)
			return code_new(&key);
		key.id = image_file_id(vdso->file);
		vdso->code = code_new(&key);
	}
	return code_hold(vdso->code);
}

/* Shared and huge anonymous memory has a file of the kernel's own making. */
static bool is_anonymous(const char *name)
{
	return name[0] != '/' || name[1] == '/' || !strcmp(name, "/dev/zero" DELETED) ||
	       !strcmp(name, "/dev/zero") || op_skip_prefix(name, "/anon_hugepage") ||
	       op_skip_prefix(name, "/SYSV");
}

struct mapping catalog_identify(struct catalog *catalog, const struct change *map)
{
	struct mapping mapping = { .start = map->start,
				   .end = map->start + map->length,
				   .born = map->time };

	if (!strcmp(map->name, "[vdso]")) {
		mapping.code = identify_vdso(catalog, map);
	} else if (is_anonymous(map->name)) {
		mapping.code = code_new(
			&(struct db_image_key){ .kind = DB_IMAGE_ANON,
						.name = map->name[0] == '[' ? map->name : "anon",
						.tgid = map->tgid,
						.start = mapping.start,
						.end = mapping.end - 1 });
	} else {
		mapping.code = identify_file(catalog, map);
		mapping.offset = map->file_off;
	}
	return mapping;
}

struct image_file *catalog_open(const struct catalog *catalog, uint32_t tgid,
				const struct mapping *mapping)
{
	const struct code *code = mapping->code;

	for (size_t i = 0; i < ARRAY_SIZE(catalog->vdsos); i++) {
		if (catalog->vdsos[i].code == code) {
			OP_AUTO_FREE char *path =
				op_format("/proc/self/fd/%d", catalog->vdsos[i].file->fd);

			return image_file_open(path);
		}
	}
	if (code->key.kind != DB_IMAGE_FILE || !code->key.id.size)
		return NULL;
	return mapped_file_open(&(struct mapped_file){ tgid, mapping->start, mapping->end,
						       code->key.name, .id = code->key.id });
}

static int drop_if_unmapped(void **slot, void *entries)
{
	if (((struct entry *)*slot)->code->references == 1)
		htab_clear_slot(entries, slot);
	return 1;
}

void catalog_trim(struct catalog *catalog)
{
	if (htab_elements(catalog->entries) > TRIM_ABOVE)
		htab_traverse(catalog->entries, drop_if_unmapped, catalog->entries);
}
