#include "libdb/session/abi.h"

#include <endian.h>
#include <stdint.h>

#include "libdb/classic/file.h"
#include "libop/base/memory.h"
#include "libop/base/text.h"

#define FIELD(name)                                                                \
	{                                                                          \
		"offsetof_header_" #name, offsetof(struct db_classic_header, name) \
	}

static const struct {
	const char *name;
	size_t value;
} entries[] = {
	{ "sizeof_double", sizeof(double) },
	{ "sizeof_u64", 8 },
	{ "sizeof_u8", 1 },
	{ "sizeof_u32", 4 },
	{ "sizeof_int", sizeof(int) },
	{ "sizeof_unsigned_int", sizeof(unsigned int) },
	{ "sizeof_odb_key_t", 8 },
	{ "sizeof_odb_index_t", 4 },
	{ "sizeof_odb_value_t", 4 },
	{ "sizeof_odb_node_nr_t", 4 },
	{ "sizeof_odb_descr_t", 32 },
	{ "sizeof_odb_node_t", 16 },
	{ "sizeof_struct_opd_header", sizeof(struct db_classic_header) },
	{ "offsetof_node_key", 0 },
	{ "offsetof_node_value", 8 },
	{ "offsetof_node_next", 12 },
	{ "offsetof_descr_size", 0 },
	{ "offsetof_descr_current_size", 4 },
	FIELD(magic),
	FIELD(version),
	FIELD(cpu_type),
	FIELD(ctr_event),
	FIELD(ctr_um),
	FIELD(ctr_count),
	FIELD(is_kernel),
	FIELD(cpu_speed),
	FIELD(mtime),
	FIELD(cg_to_is_kernel),
	FIELD(anon_start),
	FIELD(cg_to_anon_start),
	{ "little_endian", __BYTE_ORDER == __LITTLE_ENDIAN },
};

bool db_abi_write(const struct db_dir *dir, struct op_error *err)
{
	OP_AUTO_FREE char *text = xstrdup("");

	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		OP_AUTO_FREE char *line = op_format("%s %zu\n", entries[i].name, entries[i].value);

		text = reconcat(text, text, line, NULL);
	}
	return db_dir_put_text(dir, "abi", text, err);
}

bool db_abi_read(const char *path, struct db_abi *abi, struct op_error *err)
{
	OP_AUTO_FREE char *text = op_read_text(path);

	if (!text)
		return op_fail_errno(err, "cannot read %s", path);

	const char *size = strstr(text, "sizeof_struct_opd_header "),
		   *order = strstr(text, "little_endian ");

	if (!size || !order)
		return op_fail(err,
			       "%s is not an abi file; that lies beside the session directory's "
			       "\"samples\"",
			       path);
	*abi = (struct db_abi){ strtoul(strchr(size, ' '), NULL, 10),
				!strtoul(strchr(order, ' '), NULL, 10) };
	return true;
}
