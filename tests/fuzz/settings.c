/* daemonrc, and the values that options share with it. */
#include "libop/cpu.h"
#include "libop/settings/daemonrc.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_CLEANUP(op_daemonrc_free) struct op_daemonrc settings = { 0 };
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	struct op_error err;

	op_separation_parse(text, &(struct op_separation){ 0 }, &err);
	op_stack_settings_parse((const char *[]){ NULL, NULL, text },
				&(struct op_stack_settings){ 0 }, &err);
	free(op_printable(text));
	op_daemonrc_parse(&settings, text, "daemonrc", &err);
	return 0;
}
