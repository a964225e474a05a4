/* Unwind rules: the input is the .eh_frame of a small ELF file, and also the stack. */
#include "daemon/unwind/rules.h"
#include "daemon/unwind/step.h"
#include "libimage/functions.h"
#include "tests/fuzz/fuzz.h"

#define CODE_BYTES 16

/* libdw's room for an absurd register number is refused, as on a machine without that much. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
	return "allocator_may_return_null=1:max_allocation_size_mb=64";
}

static struct image_file *wrap(const uint8_t *rules, size_t size, bool is_arm)
{
	static const char names[16] = "\0.eh_frame";
	const struct head {
		Elf64_Ehdr file;
		Elf64_Phdr code;
		Elf64_Shdr sections[3];
	} head = { { { 0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
		     ET_DYN,
		     is_arm ? EM_AARCH64 : EM_X86_64,
		     EV_CURRENT,
		     0x100,
		     offsetof(struct head, code),
		     offsetof(struct head, sections),
		     0,
		     sizeof(Elf64_Ehdr),
		     sizeof(Elf64_Phdr),
		     1,
		     sizeof(Elf64_Shdr),
		     3,
		     1 },
		   { PT_LOAD, PF_X, .p_filesz = CODE_BYTES },
		   { [1] = { .sh_type = SHT_STRTAB,
			     .sh_offset = sizeof(head),
			     .sh_size = sizeof(names) },
		     { 1, SHT_PROGBITS, .sh_offset = sizeof(head) + sizeof(names),
		       .sh_size = size } } };
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };

	op_bytes_append(&bytes, &head, sizeof(head));
	op_bytes_append(&bytes, names, sizeof(names));
	op_bytes_append(&bytes, rules, size);
	return image_file_from_bytes(bytes.items, bytes.count, "/fuzzed");
}

static void try_arch(const struct arch *arch, const uint8_t *data, size_t size)
{
	struct image_file *file = wrap(data, size, arch == &arch_arm64);
	image_ranges functions = { 0 };

	image_functions_load(file, &functions);
	vec_free(&functions);

	struct rule_table *table = rule_table_new(file, "/fuzzed");

	for (uint64_t offset = 0; offset < CODE_BYTES; offset++) {
		struct frame frame = { .known = UINT64_MAX, .copy = data, .copy_size = size };
		const struct rule *rule = rule_table_find(table, arch, offset);

		if (rule->kind == RULE_SIMPLE || rule->kind == RULE_COMPLEX)
			step_by_rule(arch, rule, &frame);
		step_by_frame_pointer(arch, &frame);
	}
	rule_table_free(table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	try_arch(&arch_x86_64, data, size);
	try_arch(&arch_arm64, data, size);
	return 0;
}
