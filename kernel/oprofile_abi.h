/* SPDX-License-Identifier: GPL-2.0 OR GPL-3.0-or-later */
/*
 * What oprofilefs's "buffer" gives to its reader; doc/driver.md has the rules. All is in the
 * machine's byte order, and laid out alike for 32-bit and 64-bit programs.
 */
#ifndef OPROFILE_ABI_H
#define OPROFILE_ABI_H

#include <linux/types.h>

#define OPROFILE_FS_MAGIC 0x6f70726f
#define OPROFILE_ABI_VERSION 1

#define OPROFILE_COUNTERS 24
#define OPROFILE_MAX_DEPTH 1024
#define OPROFILE_MAX_STACK_BYTES (1 << 20)
#define OPROFILE_MAX_REGISTERS 33

/* The first page of the mapping. Its counters only rise, and wrap round. */
struct oprofile_status {
	__u32 version;
	__u32 ring_bytes; /* a power of two */
	__u32 cpu_limit;  /* every CPU's number is below it */
	__u32 enabled;
	__u32 news; /* rises after any field here has changed */
	__u32 dumps;
	__u32 cpu_arrivals;
	__u32 cpu_failures; /* times that a CPU came online and could not be sampled */

	/* The reader writes these. */
	__u32 news_seen;
	__u32 no_mapping; /* samples that it could not place; shown in stats/ */
};

/* A CPU's page, before its ring. Positions count bytes from the opening, and wrap round. */
struct oprofile_ring_control {
	__u32 head;
	__u32 lost;	 /* samples */
	__u32 throttled; /* times that the kernel paused a counter */
	__u32 reserved[13];
	__u32 tail; /* the reader writes it */
};

enum oprofile_record_type {
	OPROFILE_RECORD_PADDING, /* to the end of a ring, so that no record wraps round */
	OPROFILE_RECORD_VERSION, /* the first that read() gives */
	OPROFILE_RECORD_SAMPLE,
};

/* Every record starts with this, at a multiple of 8. Skip those of unknown type. */
struct oprofile_record {
	__u16 type;
	__u16 flags; /* in a version record, the version */
	__u32 size;  /* of all of it; a multiple of 8 */
};

#define OPROFILE_SAMPLE_KERNEL 1     /* taken in kernel mode */
#define OPROFILE_SAMPLE_KERNEL_CUT 2 /* the kernel frames stop at backtrace_depth */
#define OPROFILE_SAMPLE_USER_CUT 4   /* so do the user frames */
#define OPROFILE_SAMPLE_COMPAT 8     /* a 32-bit task on a 64-bit kernel */

/*
 * After it come 64-bit words: the kernel frames and the user frames, each innermost first and
 * beginning with the interrupted address; then the user registers, by DWARF number; then the bytes
 * from the user stack pointer upwards.
 */
struct oprofile_sample {
	struct oprofile_record record;
	__u64 time; /* CLOCK_MONOTONIC nanoseconds */
	__u64 pc;
	__u32 tgid; /* in the PID namespace of who opened the buffer */
	__u32 tid;
	__u32 cpu;
	__u32 stack_bytes;
	__u16 counter;
	__u16 kernel_frames;
	__u16 user_frames;
	__u16 registers;
};

#endif
