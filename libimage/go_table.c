#include "libimage/go_table.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
#define FIRST_WORD_AT 8

/* The header's words. */
enum {
	FUNCTION_COUNT = 0,
	TEXT_START = 2,
	NAMES_AT = 3,
	FUNCTIONS_AT = 7,
};

/* Little-endian; 0 outside the table. */
static uint64_t number_at(const Elf_Data *table, uint64_t at, size_t size)
{
	uint64_t number = 0;

	if (size <= sizeof(number) && at <= table->d_size && size <= table->d_size - at)
		memcpy(&number, (const char *)table->d_buf + at, size);
	return le64toh(number);
}

static uint64_t header_word(const Elf_Data *table, size_t position)
{
	size_t size = (size_t)number_at(table, FIRST_WORD_AT - 1, 1);

	return number_at(table, FIRST_WORD_AT + position * size, size);
}

/* An entry is a function's offset in the code, and that of its record, whose second word is its
 * name's. */
void image_go_functions_list(const struct image_file *file,
			     void (*visit)(void *context, struct image_range range,
					   const char *name),
			     void *context)
{
	const Elf_Data *table = elf_rawdata(image_file_section(file, ".gopclntab"), NULL);

	if (!table ||
	    (number_at(table, 0, 4) != MAGIC_1_18 && number_at(table, 0, 4) != MAGIC_1_20))
		return;

	uint64_t text = header_word(table, TEXT_START), entries = header_word(table, FUNCTIONS_AT);
	uint64_t count = OP_MIN(header_word(table, FUNCTION_COUNT), table->d_size / 8);

	for (uint64_t at = entries; text && at < entries + 8 * count; at += 8) {
		uint64_t name_at = header_word(table, NAMES_AT) +
				   number_at(table, entries + number_at(table, at + 4, 4) + 4, 4);
		const char *names = table->d_buf;

		if (name_at < table->d_size &&
		    memchr(names + name_at, 0, table->d_size - (size_t)name_at))
			visit(context,
			      (struct image_range){ text + number_at(table, at, 4),
						    text + number_at(table, at + 8, 4) },
			      names + name_at);
	}
}
