/* Lists of events, as far as their encodings, and the files in events/. */
#include "libop/events/resolve.h"

#include <assert.h>

#include "libop/events/preset.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	OP_CLEANUP(op_event_machine_free)
	struct op_event_machine machine = { size % 2, size % 3 * 1000000, 1000,
					    .root = "/nowhere" };
	OP_AUTO_FREE char *text = fuzz_copy(data, size);
	op_event_specs specs = { 0 };
	op_events events = { 0 };
	struct op_error err;

	op_event_table_load(&machine.table, &err);
	op_event_table_parse(&machine.table, text, "", &err);
	op_preset_expand(&machine, "ipc", &specs, NULL, &err);
	specs.count = 0;
	if (op_event_specs_parse(text, true, &specs, &err) &&
	    op_events_resolve(&machine, &specs, 0, &events, NULL, &err)) {
		vec_each(event, &events)
			assert(event->count && (event->kernel || event->user));
	}
	vec_free(&specs);
	vec_free(&events);
	return 0;
}
