#include "daemon/space/vdso.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "libop/base/file.h"

#define MAX_VDSO_BYTES ((size_t)1 << 20)

bool vdso_is_ours(uint64_t start)
{
	return (start > UINT32_MAX) == (sizeof(void *) > 4);
}

static bool copy_ours(op_bytes *bytes)
{
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);

	/* The section headers come last. */
	if (header)
		op_bytes_append(bytes, header,
				header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
	return header;
}

static bool copy_theirs(const struct change *map, op_bytes *bytes)
{
	OP_AUTO_FREE char *path = op_format("/proc/%u/mem", map->tgid);
	OP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	size_t size = (size_t)OP_MIN(map->length, MAX_VDSO_BYTES);

	vec_extend(bytes, size);
	return fd >= 0 && pread(fd, bytes->items, size, (off_t)map->start) == (ssize_t)size;
}

struct image_file *vdso_open(const struct change *map)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	bool copied = vdso_is_ours(map->start) ? copy_ours(&bytes) : copy_theirs(map, &bytes);

	return copied ? image_file_from_bytes(bytes.items, bytes.count, map->name) : NULL;
}
