/* The rare unwind rules that are DWARF expressions, as for PLT stubs and signal frames. */
#ifndef DAEMON_UNWIND_EXPRESSION_H
#define DAEMON_UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "daemon/arch/arch.h"

/* `cfa` is what DW_OP_call_frame_cfa pushes. False if it needs what we do not have. */
bool expression_evaluate(const Dwarf_Op *ops, size_t count, const struct frame *frame, uint64_t cfa,
			 uint64_t *result);

/* Moves `frame` to its caller by any rules at all. */
bool expression_step(const struct arch *arch, Dwarf_Frame *rules, struct frame *frame);

#endif
