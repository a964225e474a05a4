/* Profile specifications, a word a line. */
#include "libpp/select/spec.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_CLEANUP(op_strings_free) op_strings words = { 0 };
	OP_CLEANUP(op_strings_free) op_strings sessions = { 0 };
	OP_CLEANUP(pp_spec_free) struct pp_spec spec = { 0 };
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	struct op_error err;

	for (char *rest = text, *word; (word = strsep(&rest, "\n"));)
		vec_push(&words, xstrdup(word));
	if (!pp_spec_parse(&spec, &words, &err))
		return 0;
	pp_spec_selects_event(&spec, &(struct op_event){ "TIMER" });
	pp_spec_selects_context(&spec, &(struct db_context){ .cgroup = "/a/b" });
	pp_spec_sessions(&spec, &sessions, &err);
	return 0;
}
