/* Unwinding on arm64, whose PLT and vDSO have no rules. */
#include "daemon/arch/arch.h"

enum {
	FP = 29,
	LR = 30,
	SP = 31,
	PC = 32
};

/* Past the siginfo, and the ucontext up to its registers. */
#define SIGNAL_REGISTERS_AT (128 + 176 + 8)
#define SIGNAL_RETURN_BYTES 8

/* Above it is pointer authentication. */
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

static enum bare_step leave_signal_frame(struct frame *frame)
{
	struct frame interrupted = *frame;

	for (unsigned int number = 0; number <= PC; number++) {
		if (!frame_knows(frame, SP) ||
		    !frame_read(frame,
				frame->registers[SP] + SIGNAL_REGISTERS_AT + 8 * (uint64_t)number,
				&interrupted.registers[number]))
			return BARE_UNKNOWN;
	}
	*frame = interrupted;
	frame->known = UINT64_MAX;
	frame->was_interrupted = true;
	return BARE_STEPPED;
}

static enum bare_step return_by_link(struct frame *frame, uint64_t link)
{
	frame->registers[PC] = link;
	frame->was_interrupted = false;
	return BARE_STEPPED;
}

/* The vDSO calls nothing outside itself, so only a signal's handler returns into it from there. */
static enum bare_step step_vdso(struct frame *frame, uint64_t link, bool link_is_inside)
{
	uint64_t saved_link = 0, saved_pc = 0;

	frame_read(frame, frame->registers[FP] + 8, &saved_link);
	/* A signal frame's record repeats the interrupted link register. */
	if (link_is_inside && frame->registers[PC] - link <= SIGNAL_RETURN_BYTES &&
	    frame_read(frame, frame->registers[SP] + SIGNAL_REGISTERS_AT + 8 * LR, &saved_pc) &&
	    saved_pc == saved_link)
		return leave_signal_frame(frame);
	if (!frame->was_interrupted || link_is_inside || (saved_link & ADDRESS_MASK) == link)
		return BARE_UNKNOWN;
	frame_forget(frame, SP);
	return return_by_link(frame, link);
}

static enum bare_step step_bare(struct frame *frame, enum bare_code kind, uint64_t code_start,
				uint64_t code_end)
{
	uint64_t link = frame->registers[LR] & ADDRESS_MASK;

	if (kind == BARE_VDSO)
		return step_vdso(frame, link, link >= code_start && link < code_end);
	return kind == BARE_STUB && frame->was_interrupted ? return_by_link(frame, link)
							   : BARE_UNKNOWN;
}

const struct arch arch_arm64 = {
	.sp = SP,
	.fp = FP,
	.pc = PC,
	.return_address = LR,
	.preserved = { FP, LR, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28 },
	.preserved_count = 12,
	.address_mask = ADDRESS_MASK,
	.perf_mask = (UINT64_C(1) << 33) - 1,
	.register_count = 33,
	.step_bare = step_bare,
};
