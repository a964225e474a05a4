#include "libimage/packed.h"

#include <fcntl.h>
#ifdef HAVE_LZMA
#include <lzma.h>
#endif
#include <zstd.h>
#include <zstd_errors.h>

#include "libop/base/file.h"

#define MAX_UNPACKED_BYTES ((size_t)1 << 30)
#define FIRST_ROOM (MAX_UNPACKED_BYTES >> 6)
#define XZ_MAGIC \
	"\xfd"   \
	"7zXZ"

#ifdef HAVE_LZMA
#define XZ_DOUBT ""
#else
#define XZ_DOUBT " or needs a build with liblzma"
#endif

enum outcome {
	UNPACKED,
	NEEDS_ROOM,
	DAMAGED,
};

static enum outcome unpack(const uint8_t *packed, size_t size, op_bytes *plain)
{
#ifdef HAVE_LZMA
	uint64_t memory_limit = MAX_UNPACKED_BYTES;
	size_t taken = 0;

	if (size >= strlen(XZ_MAGIC) && !memcmp(packed, XZ_MAGIC, strlen(XZ_MAGIC))) {
		lzma_ret result =
			lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed, &taken, size,
						  plain->items, &plain->count, plain->capacity);

		return result == LZMA_OK	  ? UNPACKED
		       : result == LZMA_BUF_ERROR ? NEEDS_ROOM
						  : DAMAGED;
	}
#endif
	plain->count = ZSTD_decompress(plain->items, plain->capacity, packed, size);
	if (ZSTD_getErrorCode(plain->count) == ZSTD_error_dstSize_tooSmall)
		return NEEDS_ROOM;
	return ZSTD_isError(plain->count) ? DAMAGED : UNPACKED;
}

/* The size is not known beforehand. */
static struct image_file *open_unpacked(const void *packed, size_t size, const char *path)
{
	for (uint64_t room = FIRST_ROOM; room <= MAX_UNPACKED_BYTES; room *= 4) {
		OP_CLEANUP(op_bytes_free)
		op_bytes plain = { malloc((size_t)room), 0, (size_t)room };
		enum outcome outcome = plain.items ? unpack(packed, size, &plain) : DAMAGED;

		if (outcome != NEEDS_ROOM)
			return outcome == UNPACKED
				       ? image_file_from_bytes(plain.items, plain.count, path)
				       : NULL;
	}
	return NULL;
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
		op_notify(
			notifier,
			"warning: the .gnu_debugdata of %s is damaged%s, so its names are not used",
			binary->path, XZ_DOUBT);
	return file;
}
