/* The kernel's compiled BPF programs, which only root may list. */
#ifndef DAEMON_KERNEL_BPF_H
#define DAEMON_KERNEL_BPF_H

#include "libop/base/image_id.h"

struct bpf_function {
	uint64_t start;
	uint32_t size;
	uint32_t position; /* in its program */
	const char *program;
	struct op_image_id tag;
};

void bpf_list_functions(void (*visit)(void *context, const struct bpf_function *function),
			void *context);

#endif
