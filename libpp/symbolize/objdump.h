/* A symbol's listing from objdump itself, for those who give it options of their own. */
#ifndef PP_SYMBOLIZE_OBJDUMP_H
#define PP_SYMBOLIZE_OBJDUMP_H

#include "libpp/symbolize/machine_code.h"

bool pp_run_objdump(const struct pp_machine_code *code, const struct pp_symbol *symbol,
		    const op_strings *options, pp_code_lines *lines, struct op_error *err);

#endif
