#include "libimage/elf_file.h"

#include <elfutils/libdwelf.h>
#include <endian.h>
#include <fcntl.h>
#include <zlib.h>

#include "libop/base/file.h"

struct image_file *image_file_open(const char *path)
{
	struct stat status;
	int fd = op_open_regular(AT_FDCWD, path, &status);

	if (fd < 0)
		return NULL;

	struct image_file *file = XNEW(struct image_file);

	elf_version(EV_CURRENT);
	*file = (struct image_file){ xstrdup(path), fd, status, elf_begin(fd, ELF_C_READ, NULL) };
	if (elf_kind(file->elf) != ELF_K_ELF) {
		elf_end(file->elf);
		file->elf = NULL;
	}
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
