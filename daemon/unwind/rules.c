#include "daemon/unwind/rules.h"

#include <dwarf.h>

/* The code at a program's or the loader's entry point, which may have no rules. */
#define ENTRY_CODE_BYTES 80

/* From where libc ends the rules of clone to where it has told parent from child. */
#define SYSTEM_CALL_BYTES 9

struct rule_table *rule_table_new(struct image_file *file, const char *path)
{
	struct rule_table *table = XCNEW(struct rule_table);

	if (file)
		image_cfi_open(&table->cfi, file, path);
	return table;
}

void rule_table_free(struct rule_table *table)
{
	if (!table)
		return;
	vec_each(rule, &table->rules) {
		if (rule->kind == RULE_COMPLEX)
			free(rule->complex);
	}
	vec_free(&table->rules);
	op_index_free(&table->index);
	image_cfi_close(&table->cfi);
	free(table);
}

/* libdw calls some preserved registers undefined that no rule mentions; they are unchanged too. */
static bool take_saved_at(Dwarf_Frame *frame, int number, int16_t *saved_at)
{
	Dwarf_Op *ops, room[3];
	size_t count;

	if (dwarf_frame_register(frame, number, room, &ops, &count))
		return false;
	*saved_at = (int16_t)(count == 2 ? ops[1].number : 0);
	return !count || (count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
			  ops[1].atom == DW_OP_plus_uconst && *saved_at == (int64_t)ops[1].number);
}

static bool take_simple(const struct arch *arch, Dwarf_Frame *frame, struct rule *rule)
{
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_cfa(frame, &ops, &count) || count != 1 || ops->atom != DW_OP_bregx ||
	    ops->number >= arch->register_count || ops->number2 > INT32_MAX)
		return false;
	rule->cfa_register = (uint8_t)ops->number;
	rule->cfa_offset = (int32_t)ops->number2;
	for (size_t i = 0; i < arch->preserved_count; i++) {
		if (!take_saved_at(frame, arch->preserved[i], &rule->saved_at[i]))
			return false;
	}
	return true;
}

static bool has_no_return_address(Dwarf_Frame *frame, int column)
{
	Dwarf_Op *ops, room[3];
	size_t count;

	return !dwarf_frame_register(frame, column, room, &ops, &count) && !count && ops;
}

/* Takes over `frame`. */
static void take_rule(const struct arch *arch, Dwarf_Frame *frame, struct rule *rule)
{
	int column = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);

	if (has_no_return_address(frame, column)) {
		rule->kind = RULE_ROOT;
	} else if (!rule->is_signal_frame && column == arch->return_address &&
		   take_simple(arch, frame, rule)) {
		rule->kind = RULE_SIMPLE;
	} else {
		rule->kind = RULE_COMPLEX;
		rule->complex = frame;
		return;
	}
	free(frame);
}

/* A function with nothing on the stack but, on x86, its return address. */
static bool is_frameless(const struct arch *arch, const struct rule *rule)
{
	return rule->kind == RULE_SIMPLE && rule->cfa_register == arch->sp && rule->cfa_offset <= 8;
}

static enum rule_kind kind_without_rules(const struct arch *arch, struct image_cfi *cfi,
					 uint64_t vaddr)
{
	if (image_cfi_is_stub(cfi, vaddr))
		return RULE_STUB;
	if (cfi->entry && !cfi->is_go && vaddr - cfi->entry < ENTRY_CODE_BYTES)
		return RULE_NEAR_ENTRY;

	Dwarf_Frame *before = image_cfi_find(cfi, vaddr - SYSTEM_CALL_BYTES);
	struct rule rule = { 0 };

	if (before)
		take_rule(arch, before, &rule);
	if (rule.kind == RULE_COMPLEX)
		free(rule.complex);
	/* Functions start aligned, so these are not the first bytes of the next. */
	return is_frameless(arch, &rule) && vaddr % 16 >= SYSTEM_CALL_BYTES - 2 ? RULE_SYSTEM_CALL
										: RULE_NONE;
}

static struct rule work_out(const struct arch *arch, struct image_cfi *cfi, uint64_t file_off)
{
	struct rule rule = { .offset = file_off };
	uint64_t vaddr;

	if (!image_segments_vaddr(&cfi->segments, file_off, &vaddr))
		return rule;

	Dwarf_Frame *frame = image_cfi_find(cfi, vaddr);

	if (frame)
		take_rule(arch, frame, &rule);
	else
		rule.kind = (uint8_t)kind_without_rules(arch, cfi, vaddr);

	return rule;
}

const struct rule *rule_table_find(struct rule_table *table, const struct arch *arch,
				   uint64_t file_off)
{
	uint32_t hash = op_hash_mix(0, file_off), id;

	table->was_used = true;
	index_each(id, &table->index, hash) {
		if (table->rules.items[id].offset == file_off)
			return &table->rules.items[id];
	}
	op_index_add(&table->index, hash, (uint32_t)table->rules.count);
	return vec_push(&table->rules, work_out(arch, &table->cfi, file_off));
}
