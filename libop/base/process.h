/* Signals, and other programs. */
#ifndef OP_BASE_PROCESS_H
#define OP_BASE_PROCESS_H

#include <signal.h>
#include <spawn.h>

#include "libop/base/text.h"

/* Blocks the signals and gives a descriptor to read them from, or -1. `usual_mask` may be NULL. */
int op_signals_catch(const int *signals, size_t count, sigset_t *usual_mask);

bool op_signal_is_ignored(int number);

/* Runs a program from PATH to its end. Returns its status as a shell would, or -1 and errno. */
int op_run(const op_strings *words, const posix_spawn_file_actions_t *actions);

/* A file in the directory of the running program, for the caller to free. */
char *op_beside_program(const char *name);

/* As far as an ordinary user can. */
void op_raise_descriptor_limit(void);

#endif
