/* One of OProfile's sample files: versions 0x11 to 0x13, of any word size and byte order. */
#ifndef DB_CLASSIC_FILE_H
#define DB_CLASSIC_FILE_H

#include "libop/base/file.h"

#define DB_CLASSIC_NEWEST 0x13

/* The header of a version 0x13 file, as this machine lays it out. */
struct db_classic_header {
	uint8_t magic[4];
	uint32_t version;
	uint32_t cpu_type;
	uint32_t ctr_event;
	uint32_t ctr_um;
	uint32_t ctr_count;
	uint32_t is_kernel;
	double cpu_speed;
	uint64_t mtime;
	uint32_t cg_to_is_kernel;
	uint64_t anon_start;
	uint64_t cg_to_anon_start;
};

struct db_classic_entry {
	uint64_t key;
	uint32_t count;
};

struct db_classic_file {
	struct db_classic_header header; /* with the file's own version and CPU numbering */
	size_t header_size;
	bool is_big_endian;
	VEC(struct db_classic_entry) entries;
};

/* The error completes "FILE is ...". */
bool db_classic_parse(const op_bytes *bytes, struct db_classic_file *file, struct op_error *err);
void db_classic_file_free(struct db_classic_file *file);

/* As a version 0x13 file of this machine. */
void db_classic_encode(const struct db_classic_file *file, op_bytes *out);

#endif
