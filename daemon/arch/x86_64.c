/* Unwinding on x86-64. */
#include "daemon/arch/arch.h"

enum {
	RAX = 0,
	RBX = 3,
	RBP = 6,
	RSP = 7,
	RIP = 16
};

static enum bare_step step_bare(struct frame *frame, enum bare_code kind, uint64_t code_start,
				uint64_t code_end)
{
	uint64_t return_address;

	(void)code_start, (void)code_end;
	if (kind == BARE_VDSO || !frame->was_interrupted)
		return BARE_UNKNOWN;
	/* clone has given 0: this is the new thread, on a stack with nothing on it. */
	if (kind == BARE_SYSTEM_CALL && !frame->registers[RAX])
		return BARE_ROOT;
	if (!frame_read(frame, frame->registers[RSP], &return_address))
		return BARE_UNKNOWN;
	frame->registers[RIP] = return_address;
	frame->registers[RSP] += 8;
	frame->was_interrupted = false;
	return BARE_STEPPED;
}

static const uint8_t perf_order[] = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 8, 9, 10, 11, 12, 13, 14, 15 };

const struct arch arch_x86_64 = {
	.sp = RSP,
	.fp = RBP,
	.pc = RIP,
	.return_address = RIP,
	.preserved = { RBP, RIP, RBX, 12, 13, 14, 15 },
	.preserved_count = 7,
	.address_mask = UINT64_MAX,
	.record_tops_frame = true,
	.perf_mask = 0xff01ff,
	.register_count = sizeof(perf_order),
	.perf_order = perf_order,
	.step_bare = step_bare,
};
