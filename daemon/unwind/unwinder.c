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
	bool assumes_frameless; /* that the innermost function, which has no rules, is so */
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
		walk->rule->kind == RULE_NEAR_ENTRY ||
		rule_has_frame_record(walk->unwinder->arch, walk->rule) || (is_in_go(walk)));
}

static bool follow_chain(struct walk *walk, size_t next)
{
	const struct raw_stack *raw = walk->sample->stack;

	for (; next < raw->user.count; next++) {
		if (!may_follow_frame_pointer(walk) ||
		    !add_frame(walk, raw->user.addresses[next], false))
			return walk->rule->kind == RULE_NEAR_ENTRY;
		if (walk->rule->kind == RULE_ROOT)
			return true;
	}
	return !raw->user.is_cut &&
	       (!raw->registers || is_in_go(walk) || walk->rule->kind == RULE_NEAR_ENTRY);
}

/* Go calls the vDSO on another stack, and its frame pointer still leads back to its own. */
static bool is_go_in_vdso(const struct walk *walk)
{
	return is_in_go(walk) && walk->last > walk->stack->frames &&
	       walk->last[-1].code->key.kind == DB_IMAGE_VDSO;
}

/* The kernel's chain goes on where the copy ends, if it passes through this frame's record. */
static bool join_chain(struct walk *walk, const struct frame *frame)
{
	const struct raw_stack *raw = walk->sample->stack;
	unsigned int fp = walk->unwinder->arch->fp;
	uint64_t record = raw->registers[fp];

	for (size_t next = 1; frame_knows(frame, fp) && next < raw->user.count; next++) {
		if (record == frame->registers[fp])
			return (record >= frame->copy_start || is_go_in_vdso(walk)) &&
			       follow_chain(walk, next);
		if (!frame_read(frame, record, &record))
			break;
	}
	return false;
}

static enum bare_step step_bare(struct walk *walk, struct frame *frame)
{
	const struct mapping *mapping = walk->last->mapping;
	enum bare_code kind;

	if (mapping->code->key.kind == DB_IMAGE_VDSO)
		kind = BARE_VDSO;
	else if (walk->rule->kind == RULE_SYSTEM_CALL && walk->sample->in_kernel)
		kind = BARE_SYSTEM_CALL;
	else if (walk->rule->kind == RULE_STUB || walk->assumes_frameless)
		kind = BARE_STUB;
	else
		return BARE_UNKNOWN;

	bool was_exact = frame->was_interrupted;
	enum bare_step step =
		walk->unwinder->arch->step_bare(frame, kind, mapping->start, mapping->end);

	walk->last->offset += step == BARE_STEPPED && frame->was_interrupted && !was_exact;
	return step;
}

/* Go's rules do not know its frame pointer, so they serve only while that is not this frame's. */
static bool has_usable_rule(const struct walk *walk, const struct frame *frame)
{
	const struct arch *arch = walk->unwinder->arch;
	const struct rule *rule = walk->rule;

	if (rule->kind != RULE_SIMPLE || !is_in_go(walk) || rule->saved_at[SAVED_FP])
		return rule->kind == RULE_SIMPLE || rule->kind == RULE_COMPLEX;
	return frame->was_interrupted &&
	       frame->registers[arch->fp] - frame->registers[arch->sp] >=
		       (uint64_t)rule->cfa_offset &&
	       (arch->record_tops_frame || !rule->cfa_offset);
}

/* Near the entry point, what has no caller in any code is the root. */
static bool is_root(const struct walk *walk, const struct frame *frame)
{
	const struct arch *arch = walk->unwinder->arch;
	struct frame caller;

	if (walk->rule->kind != RULE_NEAR_ENTRY)
		return walk->rule->kind == RULE_ROOT;
	caller = *frame;
	return !step_by_frame_pointer(arch, &caller) ||
	       !address_space_find(walk->space, caller.registers[arch->pc], walk->sample->time);
}

static bool walk_frames(struct walk *walk, struct frame frame)
{
	const struct arch *arch = walk->unwinder->arch;
	bool came_by_frame_pointer = false;

	while (add_frame(walk, frame.registers[arch->pc], frame.was_interrupted)) {
		if (is_root(walk, &frame))
			return true;

		bool has_rule = has_usable_rule(walk, &frame);

		/* The assumption stands only if rules lead from the caller all the way to the root.
		 */
		if (walk->assumes_frameless && !has_rule && !frame.was_interrupted)
			return false;

		enum bare_step bare = has_rule ? BARE_UNKNOWN : step_bare(walk, &frame);

		if (bare == BARE_ROOT)
			return true;
		if (bare == BARE_STEPPED || (has_rule && step_by_rule(arch, walk->rule, &frame))) {
			came_by_frame_pointer = false;
			continue;
		}
		/* A chain of frame pointers ends with 0; any other code may just have a 0 there. */
		if (!has_rule && came_by_frame_pointer && frame_knows(&frame, arch->fp) &&
		    !frame.registers[arch->fp])
			return true;
		if (has_rule || !may_follow_frame_pointer(walk) ||
		    !step_by_frame_pointer(arch, &frame))
			return join_chain(walk, &frame);
		came_by_frame_pointer = true;
	}
	return false;
}

/*
 * Assembly without rules mostly has no frame either, and the frame pointer is then some far
 * caller's. So where the stack is aligned as at a function's entry, that is tried first.
 */
static bool walk_as_frameless(struct walk walk, const struct frame *frame)
{
	const struct arch *arch = walk.unwinder->arch;
	size_t count = walk.stack->count;
	bool is_candidate = !walk.unwinder->rules_only &&
			    frame->registers[arch->sp] % 16 == (arch->record_tops_frame ? 8 : 0) &&
			    add_frame(&walk, frame->registers[arch->pc], true) &&
			    walk.rule->kind == RULE_NONE &&
			    walk.last->code->key.kind == DB_IMAGE_FILE;

	walk.stack->count = count;
	walk.assumes_frameless = true;
	if (is_candidate && walk_frames(&walk, *frame))
		return true;
	walk.stack->count = count;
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
	return walk_as_frameless(walk, &frame) || walk_frames(&walk, frame);
}
