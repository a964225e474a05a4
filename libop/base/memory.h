/*
 * Allocation and scope cleanup. Memory comes from libiberty's x-functions, which end the program
 * when there is none: sizes read from files are checked before they get here.
 */
#ifndef OP_MEMORY_H
#define OP_MEMORY_H

#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OP_MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, for sorting. */
#define OP_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define OP_CLEANUP(function) __attribute__((cleanup(function)))
#define OP_AUTO_FREE OP_CLEANUP(op_free_at)
#define OP_AUTO_CLOSE OP_CLEANUP(op_close_at)

static inline void op_free_at(void *pointer_address)
{
	void *pointer;

	memcpy(&pointer, pointer_address, sizeof(pointer));
	free(pointer);
}

/* Leaves -1 behind, so it may be called again. */
static inline void op_close_at(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* Hands a descriptor out of a scope that would close it. */
static inline int op_take_fd(int *fd)
{
	int taken = *fd;

	*fd = -1;
	return taken;
}

#endif
