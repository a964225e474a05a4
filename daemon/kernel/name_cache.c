#include "daemon/kernel/name_cache.h"

#include <fcntl.h>
#include <sys/uio.h>

#define DIRECTORY "/run/oprofile-ng"
#define MAX_BYTES ((uint64_t)256 << 20)

struct header {
	uint64_t end;
	uint64_t entry_count;
	uint64_t text_bytes;
};

/* The boot is in the name, since /run is not emptied everywhere. NULL if it is not known. */
static char *file_name(const char *root)
{
	OP_AUTO_FREE char *path = concat(root, "/proc/sys/kernel/random/boot_id", NULL);
	OP_AUTO_FREE char *boot = op_read_text(path);

	return boot ? concat("kernel-names-1.", boot, NULL) : NULL;
}

static bool is_sound(const struct name_table *table)
{
	vec_each(entry, &table->entries) {
		if ((size_t)entry->text_at + 1 >= table->text.count)
			return false;
	}
	return table->entries.count && !table->text.items[table->text.count - 1];
}

bool name_cache_load(const char *root, struct name_table *table)
{
	OP_AUTO_FREE char *name = file_name(root);
	OP_AUTO_FREE char *path = concat(root, DIRECTORY "/", name, NULL);
	struct header header;
	struct stat status;
	OP_AUTO_CLOSE int fd = op_open_regular(AT_FDCWD, path, &status);

	if (fd < 0 || status.st_uid != geteuid() ||
	    read(fd, &header, sizeof(header)) != sizeof(header) ||
	    header.entry_count > MAX_BYTES / sizeof(struct name_entry) ||
	    header.text_bytes > MAX_BYTES)
		return false;
	vec_reserve(&table->entries, (size_t)header.entry_count);
	vec_reserve(&table->text, (size_t)header.text_bytes);
	table->entries.count = (size_t)header.entry_count;
	table->text.count = (size_t)header.text_bytes;
	table->end = header.end;

	const struct iovec parts[] = { { table->entries.items,
					 table->entries.count * sizeof(struct name_entry) },
				       { table->text.items, table->text.count } };

	if ((size_t)readv(fd, parts, 2) == parts[0].iov_len + parts[1].iov_len && is_sound(table))
		return true;
	name_table_free(table);
	return false;
}

/* The file gets its name only once it is whole. */
void name_cache_store(const char *root, const struct name_table *table)
{
	OP_AUTO_FREE char *name = file_name(root);
	OP_AUTO_FREE char *directory = concat(root, DIRECTORY, NULL);
	OP_AUTO_FREE char *path = concat(directory, "/", name, NULL);
	OP_AUTO_CLOSE int fd = name && op_make_dirs(directory, 0700)
				       ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
				       : -1;
	OP_AUTO_FREE char *unnamed = op_format("/proc/self/fd/%d", fd);
	const struct header header = { table->end, table->entries.count, table->text.count };

	if (fd >= 0 && op_write_all(fd, &header, sizeof(header)) &&
	    op_write_all(fd, table->entries.items,
			 table->entries.count * sizeof(struct name_entry)) &&
	    op_write_all(fd, table->text.items, table->text.count))
		linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}
