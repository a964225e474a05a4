/* The bytes and instructions of an image, through BFD and libopcodes. */
#ifndef PP_SYMBOLIZE_MACHINE_CODE_H
#define PP_SYMBOLIZE_MACHINE_CODE_H

#include "libimage/code_marks.h"
#include "libop/base/file.h"
#include "libpp/symbolize/code_file.h"
#include "libpp/symbolize/demangle.h"
#include "libpp/symbolize/symbol_table.h"
#include "libpp/symbolize/symbolizer.h"

/* A line of a listing: an instruction, or something else that objdump printed. */
struct pp_code_line {
	uint64_t vma;
	bool is_instruction;
	bool is_heading; /* "ADDRESS <name>:" */
	char *text;	 /* printable but for tabs, and with the address */
	struct pp_line source;
};

typedef VEC(struct pp_code_line) pp_code_lines;

void pp_code_lines_free(pp_code_lines *lines);

struct pp_machine_code {
	struct pp_code_file file;
	struct pp_symbol_table symbols; /* of data too, for operands */
	image_code_marks marks;
	struct bfd *bfd; /* NULL if there is no code to read */
};

void pp_machine_code_open(struct pp_machine_code *code, const struct db_image *image,
			  struct pp_finder *finder);
void pp_machine_code_close(struct pp_machine_code *code);

/* Such as "elf64-x86-64". */
const char *pp_machine_code_format(const struct pp_machine_code *code);

/* Appends the symbol's bytes, and returns the name of their section; or NULL. */
const char *pp_machine_code_read(const struct pp_machine_code *code, const struct pp_symbol *symbol,
				 op_bytes *bytes);

bool pp_machine_code_is_thumb(const struct pp_machine_code *code, const struct pp_symbol *symbol);

/* Appends its instructions, as objdump shows them. */
bool pp_disassemble(const struct pp_machine_code *code, const struct pp_symbol *symbol,
		    enum pp_demangling demangling, pp_code_lines *lines, struct op_error *err);

#endif
