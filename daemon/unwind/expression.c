#include "daemon/unwind/expression.h"

#include <dwarf.h>

#define MAX_DEPTH 16

struct machine {
	uint64_t stack[MAX_DEPTH];
	size_t depth;
};

static bool push(struct machine *machine, uint64_t value)
{
	if (machine->depth == MAX_DEPTH)
		return false;
	machine->stack[machine->depth++] = value;
	return true;
}

static bool push_register(struct machine *machine, const struct frame *frame, uint64_t number,
			  uint64_t offset)
{
	return frame_knows(frame, number) && push(machine, frame->registers[number] + offset);
}

static bool combine(uint8_t operation, uint64_t *left, uint64_t right)
{
	switch (operation) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_or:
		*left |= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	default:
		return false;
	}
}

/* There are no branches, so every expression ends. */
static bool execute(struct machine *machine, const Dwarf_Op *op, const struct frame *frame,
		    uint64_t cfa)
{
	if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
		return push(machine, op->atom - (uint64_t)DW_OP_lit0);
	if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
		return push(machine, op->number);
	if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
		return push_register(machine, frame, op->atom - (uint64_t)DW_OP_breg0, op->number);
	if (op->atom == DW_OP_bregx)
		return push_register(machine, frame, op->number, op->number2);
	if (op->atom == DW_OP_call_frame_cfa)
		return push(machine, cfa);
	if (!machine->depth)
		return false;

	uint64_t *top = &machine->stack[machine->depth - 1];

	if (op->atom == DW_OP_deref)
		return frame_read(frame, *top, top);
	if (op->atom == DW_OP_plus_uconst)
		return combine(DW_OP_plus, top, op->number);
	machine->depth--;
	return op->atom == DW_OP_drop || (machine->depth && combine(op->atom, top - 1, *top));
}

/* `cfa` is what DW_OP_call_frame_cfa pushes. False if it needs what we do not have. */
static bool evaluate(const Dwarf_Op *ops, size_t count, const struct frame *frame, uint64_t cfa,
		     uint64_t *result)
{
	struct machine machine = { .depth = 0 };

	for (size_t i = 0; i < count; i++) {
		if (!execute(&machine, &ops[i], frame, cfa))
			return false;
	}
	*result = machine.depth ? machine.stack[machine.depth - 1] : 0;
	return machine.depth;
}

static bool recover(const Dwarf_Op *ops, size_t count, const struct frame *frame, uint64_t cfa,
		    uint64_t *value)
{
	if (ops[0].atom == DW_OP_regx)
		return evaluate(&(Dwarf_Op){ .atom = DW_OP_bregx, .number = ops[0].number }, 1,
				frame, cfa, value);
	if (ops[count - 1].atom == DW_OP_stack_value)
		return evaluate(ops, count - 1, frame, cfa, value);
	return evaluate(ops, count, frame, cfa, value) && frame_read(frame, *value, value);
}

bool expression_step(const struct arch *arch, Dwarf_Frame *rules, struct frame *frame)
{
	struct frame caller = *frame;
	Dwarf_Op *ops, room[3];
	size_t count;
	uint64_t cfa, value;

	if (dwarf_frame_cfa(rules, &ops, &count) || !evaluate(ops, count, frame, 0, &cfa))
		return false;
	frame_set(&caller, arch->sp, cfa);
	for (unsigned int number = 0; number < arch->register_count; number++) {
		if (dwarf_frame_register(rules, (int)number, room, &ops, &count) || !count)
			continue;
		if (recover(ops, count, frame, cfa, &value))
			frame_set(&caller, number, value);
		else
			frame_forget(&caller, number);
	}

	int column = dwarf_frame_info(rules, NULL, NULL, &caller.was_interrupted);

	if (!frame_knows(&caller, (uint64_t)column))
		return false;
	frame_set(&caller, arch->pc, caller.registers[column] & arch->address_mask);
	*frame = caller;
	return true;
}
