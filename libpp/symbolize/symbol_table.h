/* A binary's functions by address, read through BFD. An address outside all of them has no name. */
#ifndef PP_SYMBOL_TABLE_H
#define PP_SYMBOL_TABLE_H

#include "libpp/symbolize/finder.h"

struct pp_table_symbol {
	uint64_t vma;
	uint64_t end;
	const char *name; /* lives as long as the table */
	uint32_t outer;	  /* the symbol that it lies within, or OP_NO_ID */
	uint8_t rank;	  /* among the names for one address; higher is better */
	bool is_local;
	bool sized; /* else it runs to the next symbol, or to the end of its section */
};

struct bfd_section;

struct pp_symbol_table {
	bool with_data;	    /* set it before loading */
	struct bfd *binary; /* NULL if BFD cannot read it */

	VEC(struct pp_table_symbol) symbols; /* by address */
	VEC(struct bfd *) files;
	VEC(void *) allocations;
};

/* From .symtab, .dynsym and the PLT of the binary and its debug file. */
void pp_symbol_table_load(struct pp_symbol_table *table, const struct pp_binary *binary);
void pp_symbol_table_free(struct pp_symbol_table *table);

/* The symbol's position, or OP_NO_ID. */
uint32_t pp_symbol_table_find(const struct pp_symbol_table *table, uint64_t vma);

/* In a module all sections start at 0; only .text is given addresses. */
bool pp_section_has_addresses(const struct bfd *file, const struct bfd_section *section);

#endif
