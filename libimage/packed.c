#include "libimage/packed.h"

#include <fcntl.h>
#include <lzma.h>
#include <zstd.h>

#include "libop/base/file.h"

#define MAX_UNPACKED_BYTES ((size_t)1 << 30)
#define XZ_MAGIC \
	"\xfd"   \
	"7zXZ"

static bool unpack(const uint8_t *packed, size_t size, uint8_t *plain, size_t *plain_size)
{
	uint64_t memory_limit = MAX_UNPACKED_BYTES;
	size_t taken = 0;

	*plain_size = 0;
	if (size >= strlen(XZ_MAGIC) && !memcmp(packed, XZ_MAGIC, strlen(XZ_MAGIC)))
		return lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed, &taken, size,
						 plain, plain_size, MAX_UNPACKED_BYTES) == LZMA_OK;
	*plain_size = ZSTD_decompress(plain, MAX_UNPACKED_BYTES, packed, size);
	return !ZSTD_isError(*plain_size);
}

/* The size is not known beforehand; only the pages that are written take memory. */
static struct image_file *open_unpacked(const void *packed, size_t size, const char *path)
{
	OP_AUTO_FREE uint8_t *plain = malloc(MAX_UNPACKED_BYTES);
	size_t plain_size;

	return plain && unpack(packed, size, plain, &plain_size)
		       ? image_file_from_bytes(plain, plain_size, path)
		       : NULL;
}

struct image_file *image_file_open_packed(const char *path)
{
	OP_CLEANUP(op_bytes_free) op_bytes packed = { 0 };

	return op_read_file(AT_FDCWD, path, MAX_UNPACKED_BYTES, &packed)
		       ? open_unpacked(packed.items, packed.count, path)
		       : NULL;
}

struct image_file *image_mini_debug_open(const struct image_file *binary,
					 const struct op_notifier *notifier)
{
	const Elf_Data *data = elf_rawdata(image_file_section(binary, ".gnu_debugdata"), NULL);
	struct image_file *file =
		data ? open_unpacked(data->d_buf, data->d_size, binary->path) : NULL;

	if (data && !file)
		op_notify(notifier,
			  "warning: the .gnu_debugdata of %s is damaged, so its names are not used",
			  binary->path);
	return file;
}
