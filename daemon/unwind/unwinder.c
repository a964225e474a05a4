#include "daemon/unwind/unwinder.h"

#include "daemon/space/catalog.h"
#include "daemon/unwind/step.h"

struct walk {
	struct unwinder *unwinder;
	const struct sample *sample;
	const struct address_space *space;
	struct located_stack *stack;
	struct located_frame *last; /* the frame added last, and its rule */
	const struct rule *rule;
};

static void drop_rules(struct code *code)
{
	rule_table_free(code->rules);
	code->rules = NULL;
	code_release(code);
}

void unwinder_trim(struct unwinder *unwinder)
{
	size_t kept = 0;

	vec_each(code, &unwinder->with_rules) {
		if ((*code)->rules->was_used) {
			(*code)->rules->was_used = false;
			unwinder->with_rules.items[kept++] = *code;
		} else {
			drop_rules(*code);
		}
	}
	unwinder->with_rules.count = kept;
}

void unwinder_free(struct unwinder *unwinder)
{
	vec_each(code, &unwinder->with_rules)
		drop_rules(*code);
	vec_free(&unwinder->with_rules);
}

static const struct rule *rule_at(struct walk *walk, const struct located_frame *frame)
{
	static const struct rule none = { .kind = RULE_NONE };
	struct unwinder *unwinder = walk->unwinder;
	struct code *code = frame->code;

	if (code->key.kind == DB_IMAGE_ANON || !walk->sample->stack->registers)
		return &none;
	if (!code->rules) {
		code->rules = rule_table_new(
			catalog_open(unwinder->catalog, walk->sample->tgid, frame->mapping),
			code->key.name);
		vec_push(&unwinder->with_rules, code_hold(code));
	}
	return rule_table_find(code->rules, unwinder->arch, frame->offset);
}

/* False if the address is in no code, or the stack is as deep as it may be. */
static bool add_frame(struct walk *walk, uint64_t address, bool is_exact)
{
	const struct mapping *mapping = walk->last ? walk->last->mapping : NULL;
	struct located_stack *stack = walk->stack;

	address -= !is_exact;
	if (!mapping || address < mapping->start || address >= mapping->end || mapping->died)
		mapping = address_space_find(walk->space, address, walk->sample->time);
	if (!mapping || stack->count == stack->limit)
		return false;
	walk->last = &stack->frames[stack->count++];
	*walk->last = (struct located_frame){ mapping->code,
					      address - mapping->start + mapping->offset, mapping };
	walk->rule = rule_at(walk, walk->last);
	/* Nothing called it: a handler returns to its first byte. */
	walk->last->offset += walk->rule->is_signal_frame && !is_exact;
	return true;
}

static bool is_in_go(const struct walk *walk)
{
	return walk->last->code->rules && walk->last->code->rules->cfi.is_go;
}

/* Where there are no rules to say otherwise, we take it that there is a frame pointer. */
static bool may_follow_frame_pointer(const struct walk *walk)
{
	return !walk->unwinder->rules_only &&
	       (walk->rule->kind == RULE_NONE || walk->rule->kind == RULE_SYSTEM_CALL ||
		rule_has_frame_record(walk->unwinder->arch, walk->rule) || (is_in_go(walk)));
}

static bool follow_chain(struct walk *walk, size_t next)
{
	const struct raw_stack *raw = walk->sample->stack;

	for (; next < raw->user.count; next++) {
		if (!may_follow_frame_pointer(walk) ||
		    !add_frame(walk, raw->user.addresses[next], false))
			return false;
		if (walk->rule->kind == RULE_ROOT)
			return true;
	}
	return !raw->user.is_cut && (!raw->registers || is_in_go(walk));
}

/* The kernel's chain goes on where the copy ends, if it passes through this frame's record. */
static bool join_chain(struct walk *walk, const struct frame *frame)
{
	const struct raw_stack *raw = walk->sample->stack;
	unsigned int fp = walk->unwinder->arch->fp;
	uint64_t record = raw->registers[fp];

	for (size_t next = 1; frame_knows(frame, fp) && next < raw->user.count; next++) {
		if (record == frame->registers[fp])
			return record >= frame->copy_start && follow_chain(walk, next);
		if (!frame_read(frame, record, &record))
			break;
	}
	return false;
}

static enum bare_step step_bare(struct walk *walk, struct frame *frame)
{
	const struct mapping *mapping = walk->last->mapping;
	enum bare_code kind = walk->rule->kind == RULE_STUB ? BARE_STUB : BARE_SYSTEM_CALL;

	if (mapping->code->key.kind == DB_IMAGE_VDSO)
		kind = BARE_VDSO;
	else if (walk->rule->kind == RULE_NONE ||
		 (kind == BARE_SYSTEM_CALL && !walk->sample->in_kernel))
		return BARE_UNKNOWN;

	bool was_exact = frame->was_interrupted;
	enum bare_step step =
		walk->unwinder->arch->step_bare(frame, kind, mapping->start, mapping->end);

	walk->last->offset += step == BARE_STEPPED && frame->was_interrupted && !was_exact;
	return step;
}

static bool walk_frames(struct walk *walk, struct frame *frame)
{
	const struct arch *arch = walk->unwinder->arch;
	bool came_by_frame_pointer = false;

	while (add_frame(walk, frame->registers[arch->pc], frame->was_interrupted)) {
		const struct rule *rule = walk->rule;
		bool has_rule =
			(rule->kind == RULE_SIMPLE || rule->kind == RULE_COMPLEX) &&
			!(is_in_go(walk) && !frame->was_interrupted && !rule->saved_at[SAVED_FP]);
		enum bare_step bare =
			has_rule || rule->kind == RULE_ROOT ? BARE_UNKNOWN : step_bare(walk, frame);

		if (rule->kind == RULE_ROOT || bare == BARE_ROOT)
			return true;
		if (bare == BARE_STEPPED || (has_rule && step_by_rule(arch, rule, frame))) {
			came_by_frame_pointer = false;
			continue;
		}
		/* A chain of frame pointers ends with 0; any other code may just have a 0 there. */
		if (!has_rule && came_by_frame_pointer && frame_knows(frame, arch->fp) &&
		    !frame->registers[arch->fp])
			return true;
		if (has_rule || !may_follow_frame_pointer(walk) ||
		    !step_by_frame_pointer(arch, frame))
			return join_chain(walk, frame);
		came_by_frame_pointer = true;
	}
	return false;
}

/* Within exec and exit, the registers are of a program that has gone: the kernel's half is all. */
static bool has_user_half(const struct walk *walk)
{
	const struct raw_stack *raw = walk->sample->stack;

	return raw->user.count &&
	       (!walk->sample->in_kernel || raw->memory_size ||
		(walk->space &&
		 address_space_find(walk->space, raw->user.addresses[0], walk->sample->time)));
}

bool unwind_user(struct unwinder *unwinder, const struct sample *sample,
		 const struct address_space *space, struct located_stack *stack)
{
	const struct raw_stack *raw = sample->stack;
	const struct arch *arch = unwinder->arch;
	struct walk walk = { unwinder, sample, space, stack };

	if (!has_user_half(&walk))
		return sample->in_kernel;
	if (!space)
		return false;
	if (!raw->registers)
		return add_frame(&walk, raw->user.addresses[0], true) && follow_chain(&walk, 1);

	struct frame frame = { .known = UINT64_MAX,
			       .was_interrupted = true,
			       .copy_start = raw->registers[arch->sp],
			       .copy = raw->memory,
			       .copy_size = raw->memory_size };

	memcpy(frame.registers, raw->registers, arch->register_count * sizeof(uint64_t));
	return walk_frames(&walk, &frame);
}
