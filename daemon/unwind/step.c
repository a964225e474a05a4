#include "daemon/unwind/step.h"

#include "daemon/unwind/expression.h"

bool rule_has_frame_record(const struct arch *arch, const struct rule *rule)
{
	return rule->kind == RULE_SIMPLE && rule->saved_at[SAVED_FP] &&
	       rule->saved_at[SAVED_RETURN_ADDRESS] == rule->saved_at[SAVED_FP] + 8 &&
	       (!arch->record_tops_frame || rule->cfa_register == arch->fp);
}

static bool find_cfa(const struct arch *arch, const struct rule *rule, const struct frame *frame,
		     uint64_t *cfa)
{
	if (frame_knows(frame, rule->cfa_register)) {
		*cfa = frame->registers[rule->cfa_register] + (uint64_t)rule->cfa_offset;
		return true;
	}
	/* After a step by frame pointer, on an architecture where that does not tell the stack
	 * pointer. */
	*cfa = frame->registers[arch->fp] - (uint64_t)rule->saved_at[SAVED_FP];
	return frame_knows(frame, arch->fp) && rule_has_frame_record(arch, rule);
}

static bool step_simply(const struct arch *arch, const struct rule *rule, struct frame *frame)
{
	int16_t return_at = rule->saved_at[SAVED_RETURN_ADDRESS];
	uint64_t cfa, value, return_address = frame->registers[arch->return_address];

	if (!find_cfa(arch, rule, frame, &cfa) ||
	    (frame_knows(frame, arch->sp) && cfa < frame->registers[arch->sp]))
		return false;
	/* Only an interrupted function can still have its return address in a register. */
	if (return_at ? !frame_read(frame, cfa + (uint64_t)return_at, &return_address)
		      : !frame->was_interrupted || arch->return_address == arch->pc)
		return false;

	for (size_t i = 0; i < arch->preserved_count; i++) {
		uint64_t address = cfa + (uint64_t)rule->saved_at[i];

		/* An epilogue's rules still point at what it has popped. */
		if (!rule->saved_at[i] || address < frame->copy_start)
			continue;
		if (frame_read(frame, address, &value))
			frame_set(frame, arch->preserved[i], value);
		else
			frame_forget(frame, arch->preserved[i]);
	}
	frame_set(frame, arch->sp, cfa);
	frame_set(frame, arch->pc, return_address & arch->address_mask);
	frame->was_interrupted = false;
	return true;
}

bool step_by_rule(const struct arch *arch, const struct rule *rule, struct frame *frame)
{
	return rule->kind == RULE_SIMPLE ? step_simply(arch, rule, frame)
					 : expression_step(arch, rule->complex, frame);
}

bool step_by_frame_pointer(const struct arch *arch, struct frame *frame)
{
	uint64_t record = frame->registers[arch->fp], caller_record, return_address;

	if (!frame_knows(frame, arch->fp) || record % 8 ||
	    (frame_knows(frame, arch->sp) && record < frame->registers[arch->sp]) ||
	    !frame_read(frame, record, &caller_record) ||
	    !frame_read(frame, record + 8, &return_address) || !return_address)
		return false;
	frame->known = 0;
	frame_set(frame, arch->pc, return_address & arch->address_mask);
	frame_set(frame, arch->return_address, return_address & arch->address_mask);
	if (arch->record_tops_frame || caller_record > record || !caller_record)
		frame_set(frame, arch->fp, caller_record);
	if (arch->record_tops_frame)
		frame_set(frame, arch->sp, record + 16);
	frame->was_interrupted = false;
	return true;
}
