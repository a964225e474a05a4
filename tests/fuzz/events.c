/* Lists of events, as far as their encodings. */
#include "libop/events/resolve.h"
#include "tests/fuzz/fuzz.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct op_event_machine machine = { size % 2, size % 3 * 1000000, 1000 };
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	op_event_specs specs = { 0 };
	op_events events = { 0 };
	struct op_error err;

	if (op_event_specs_parse(text, &specs, &err) &&
	    op_events_resolve(&machine, &specs, 0, &events, NULL, &err)) {
		vec_each(event, &events)
			assert(event->count && (event->kernel || event->user));
	}
	vec_free(&specs);
	vec_free(&events);
	return 0;
}
