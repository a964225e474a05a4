#include "daemon/kernel/bpf.h"

#include <linux/bpf.h>
#include <sys/syscall.h>

#include "libop/base/memory.h"

#define MAX_FUNCTIONS 256

static int call(enum bpf_cmd command, union bpf_attr *attr)
{
	return (int)syscall(SYS_bpf, command, attr, sizeof(*attr));
}

static void list_program(uint32_t id,
			 void (*visit)(void *context, const struct bpf_function *function),
			 void *context)
{
	uint64_t starts[MAX_FUNCTIONS] = { 0 };
	uint32_t sizes[MAX_FUNCTIONS] = { 0 };
	struct bpf_prog_info info = { .nr_jited_ksyms = MAX_FUNCTIONS,
				      .jited_ksyms = (uintptr_t)starts,
				      .nr_jited_func_lens = MAX_FUNCTIONS,
				      .jited_func_lens = (uintptr_t)sizes };
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_id = id;

	OP_AUTO_CLOSE int fd = call(BPF_PROG_GET_FD_BY_ID, &attr);

	attr.info.bpf_fd = (uint32_t)fd;
	attr.info.info_len = sizeof(info);
	attr.info.info = (uintptr_t)&info;
	if (fd < 0 || call(BPF_OBJ_GET_INFO_BY_FD, &attr))
		return;
	for (uint32_t i = 0; i < MAX_FUNCTIONS && starts[i]; i++)
		visit(context,
		      &(struct bpf_function){ starts[i], sizes[i], i, info.name,
					      op_image_id_from(info.tag, sizeof(info.tag)) });
}

void bpf_list_functions(void (*visit)(void *context, const struct bpf_function *function),
			void *context)
{
	for (uint32_t id = 0;;) {
		union bpf_attr attr;

		memset(&attr, 0, sizeof(attr));
		attr.start_id = id;
		if (call(BPF_PROG_GET_NEXT_ID, &attr))
			return;
		id = attr.next_id;
		list_program(id, visit, context);
	}
}
