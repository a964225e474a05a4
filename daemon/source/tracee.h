/* A thread that ptrace has stopped. Only x86-64 lets a tracer restart any system call. */
#ifndef DAEMON_SOURCE_TRACEE_H
#define DAEMON_SOURCE_TRACEE_H

#include <sys/types.h>

#include "daemon/arch/frame.h"

#ifdef __x86_64__
#define TRACEE_SUPPORTED true
#else
#define TRACEE_SUPPORTED false
#endif

struct tracee_registers {
	uint64_t by_number[FRAME_REGISTERS];
	uint64_t pc;
	bool is_native; /* else only the address is of use */
	bool in_system_call;
};

/*
 * Reads the registers. If the stop has failed a system call with EINTR, makes the kernel restart
 * that, unless a signal's handler runs, as it would have without us.
 */
bool tracee_inspect(pid_t tid, struct tracee_registers *registers);

/* As much from `address` upwards as can be read. */
size_t tracee_read(pid_t tid, uint64_t address, void *bytes, size_t size);

#endif
