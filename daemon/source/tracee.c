#include "daemon/source/tracee.h"

#include <errno.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "libop/base/memory.h"

#ifdef __x86_64__

/* The kernel's own error for "restart, unless a handler runs". */
#define ERESTARTNOHAND 514
#define NATIVE_CODE_SEGMENT 0x33
#define I386_CLOSE 6

bool tracee_inspect(pid_t tid, struct tracee_registers *registers)
{
	struct user_regs_struct raw;

	if (ptrace(PTRACE_GETREGS, tid, NULL, &raw))
		return false;
	*registers =
		(struct tracee_registers){ { raw.rax, raw.rdx, raw.rcx, raw.rbx, raw.rsi, raw.rdi,
					     raw.rbp, raw.rsp, raw.r8, raw.r9, raw.r10, raw.r11,
					     raw.r12, raw.r13, raw.r14, raw.r15, raw.rip },
					   raw.rip,
					   raw.cs == NATIVE_CODE_SEGMENT,
					   (int)raw.orig_rax >= 0 };

	/* A close that fails has still closed. */
	if (registers->in_system_call && (long)raw.rax == -EINTR &&
	    raw.orig_rax != (registers->is_native ? SYS_close : I386_CLOSE)) {
		raw.rax = (unsigned long long)-ERESTARTNOHAND;
		ptrace(PTRACE_SETREGS, tid, NULL, &raw);
	}
	return true;
}

#else

bool tracee_inspect(pid_t tid, struct tracee_registers *registers)
{
	(void)tid, (void)registers;
	return false;
}

#endif

size_t tracee_read(pid_t tid, uint64_t address, void *bytes, size_t size)
{
	ssize_t got = process_vm_readv(tid, &(struct iovec){ bytes, size }, 1,
				       &(struct iovec){ (void *)(uintptr_t)address, size }, 1, 0);

	return (size_t)OP_MAX(got, 0);
}
