/* The rare unwind rules that are DWARF expressions, as for PLT stubs and signal frames. */
#ifndef DAEMON_UNWIND_EXPRESSION_H
#define DAEMON_UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "daemon/arch/arch.h"

/* Moves `frame` to its caller by any rules at all. */
bool expression_step(const struct arch *arch, Dwarf_Frame *rules, struct frame *frame);

#endif
