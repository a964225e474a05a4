#include "libimage/elf_file.h"

#include <elfutils/libdwelf.h>
#include <endian.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <zlib.h>

#include "libop/base/file.h"

/* libelf reads these whole, and a sparse file can claim any size at no cost to its maker. */
#define MAX_TABLE_BYTES ((uint64_t)64 << 20)

/* A count of 0 means that the true one, of any size, is elsewhere. Only object files need that. */
static bool has_few_sections(int fd)
{
	union {
		Elf32_Ehdr narrow;
		Elf64_Ehdr wide;
	} header = { 0 };

	if (pread(fd, &header, sizeof(header), 0) < 0)
		return false;
	if (header.wide.e_ident[EI_CLASS] == ELFCLASS64)
		return header.wide.e_shnum || !header.wide.e_shoff;
	return header.narrow.e_shnum || !header.narrow.e_shoff;
}

static bool has_small_tables(Elf *elf)
{
	uint64_t total = 0;
	size_t names, count;
	GElf_Shdr section;
	GElf_Phdr segment;

	if (elf_getshdrstrndx(elf, &names))
		names = 0;
	if (!elf_getphdrnum(elf, &count) && count >= PN_XNUM)
		return false;
	for (Elf_Scn *at = NULL; (at = elf_nextscn(elf, at)) && gelf_getshdr(at, &section);) {
		if (section.sh_type == SHT_NOTE || elf_ndxscn(at) == names)
			total += OP_MIN(section.sh_size, MAX_TABLE_BYTES);
	}
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		total += segment.p_type == PT_NOTE ? OP_MIN(segment.p_filesz, MAX_TABLE_BYTES) : 0;
	return total < MAX_TABLE_BYTES;
}

struct image_file *image_file_open(const char *path)
{
	struct stat status;
	int fd = op_open_regular(AT_FDCWD, path, &status);

	if (fd < 0)
		return NULL;

	struct image_file *file = XNEW(struct image_file);

	elf_version(EV_CURRENT);
	*file = (struct image_file){ xstrdup(path), fd, status,
				     has_few_sections(fd) ? elf_begin(fd, ELF_C_READ, NULL)
							  : NULL };
	if (elf_kind(file->elf) != ELF_K_ELF || !has_small_tables(file->elf)) {
		elf_end(file->elf);
		file->elf = NULL;
	}
	return file;
}

struct image_file *image_file_from_bytes(const void *bytes, size_t size, const char *path)
{
	OP_AUTO_CLOSE int fd = memfd_create("image", MFD_CLOEXEC);
	OP_AUTO_FREE char *own_path = op_format("/proc/self/fd/%d", fd);
	struct image_file *file =
		fd >= 0 && op_write_all(fd, bytes, size) ? image_file_open(own_path) : NULL;

	if (!file || !file->elf) {
		image_file_close(file);
		return NULL;
	}
	free(file->path);
	file->path = xstrdup(path);
	file->is_in_memory = true;
	return file;
}

void image_file_close(struct image_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	op_close_at(&file->fd);
	free(file->path);
	free(file);
}

bool image_file_is_cut_short(const struct image_file *file)
{
	GElf_Ehdr header;

	return gelf_getehdr(file->elf, &header) &&
	       header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize >
		       (uint64_t)file->status.st_size;
}

struct op_image_id image_file_build_id(const struct image_file *file)
{
	const void *bytes;
	ssize_t size = file->elf ? dwelf_elf_gnu_build_id(file->elf, &bytes) : 0;

	return size > 0 ? op_image_id_from(bytes, (size_t)size) : (struct op_image_id){ 0 };
}

struct checksums {
	uint32_t crc;
	uint32_t adler;
};

static bool sum_contents(const struct image_file *file, struct checksums *sums)
{
	unsigned char buffer[32768];

	*sums = (struct checksums){ .adler = 1 };
	for (off_t done = 0; done < file->status.st_size;) {
		ssize_t got = pread(file->fd, buffer, sizeof(buffer), done);

		if (got <= 0)
			return false;
		sums->crc = (uint32_t)crc32_z(sums->crc, buffer, (size_t)got);
		sums->adler = (uint32_t)adler32_z(sums->adler, buffer, (size_t)got);
		done += got;
	}
	return true;
}

struct op_image_id image_file_id(const struct image_file *file)
{
	struct op_image_id id = image_file_build_id(file);
	struct checksums sums;

	if (id.size || file->status.st_size > IMAGE_MAX_HASHED_BYTES || !sum_contents(file, &sums))
		return id;

	uint32_t hash[] = { htobe32(sums.crc), htobe32(sums.adler),
			    htobe32((uint32_t)file->status.st_size) };

	return op_image_id_from(hash, sizeof(hash));
}

bool image_file_crc(const struct image_file *file, uint32_t *crc)
{
	struct checksums sums;
	bool summed = sum_contents(file, &sums);

	*crc = sums.crc;
	return summed;
}

Elf_Scn *image_file_section(const struct image_file *file, const char *name)
{
	size_t names;

	if (!file->elf || elf_getshdrstrndx(file->elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		GElf_Shdr header;

		if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
		    !strcmp(elf_strptr(file->elf, names, header.sh_name) ?: "", name))
			return section;
	}
	return NULL;
}

static uint64_t padded(uint32_t size)
{
	return ((uint64_t)size + 3) & ~(uint64_t)3;
}

struct op_image_id image_notes_build_id(const void *notes, size_t size)
{
	const char *bytes = notes;
	Elf32_Nhdr note;

	for (uint64_t at = 0; at + sizeof(note) <= size;) {
		memcpy(&note, bytes + at, sizeof(note));

		uint64_t name_at = at + sizeof(note), value_at = name_at + padded(note.n_namesz);

		at = value_at + padded(note.n_descsz);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(bytes + name_at, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return op_image_id_from(bytes + value_at, note.n_descsz);
	}
	return (struct op_image_id){ 0 };
}
