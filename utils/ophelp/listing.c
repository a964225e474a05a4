#include "utils/ophelp/listing.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "libop/base/text.h"
#include "libop/events/access.h"
#include "libop/events/generic.h"
#include "libop/events/native.h"

#define WIDTH 99
#define TAB_WIDTH 8
#define MASK_INDENT 14

/* Writes `text` and a newline from `column` on; later lines are indented. */
static void print_wrapped(const char *text, size_t column, size_t indent)
{
	for (bool first = true; *(text += strspn(text, " \n")); first = false) {
		size_t length = strcspn(text, " \n");

		if (!first && column + 1 + length > WIDTH) {
			printf("\n%*s", (int)indent, "");
			column = indent;
		} else if (!first) {
			putchar(' ');
			column++;
		}
		printf("%.*s", (int)length, text);
		column += length;
		text += length;
	}
	putchar('\n');
}

static void print_event(const char *name, const char *description, uint64_t min_count)
{
	OP_AUTO_FREE char *text = op_format("%s (min count: %" PRIu64 ")", description, min_count);

	printf("%s: (counter: all)\n\t", name);
	print_wrapped(text, TAB_WIDTH, TAB_WIDTH);
}

static void print_native(const struct op_native_event *event)
{
	uint64_t default_mask = 0;

	print_event(event->name, event->description, OP_NATIVE_MIN_COUNT);
	if (!event->masks.count)
		return;
	vec_each(mask, &event->masks)
		default_mask |= mask->is_default ? mask->value : 0;
	printf("\tUnit masks (default 0x%" PRIx64 ")\n\t----------\n", default_mask);
	vec_each(mask, &event->masks) {
		OP_AUTO_FREE char *text = op_format("0x%02" PRIx64 ": (name=%s) %s", mask->value,
						    mask->name, mask->description);

		putchar('\t');
		print_wrapped(text, TAB_WIDTH, MASK_INDENT);
	}
}

/* A user who may not profile still sees what there is. */
static bool is_offered(const struct op_generic_event *event, bool has_counters)
{
	if (event->type == PERF_TYPE_SOFTWARE)
		return true;

	int errnum = has_counters ? op_perf_probe(event->type, event->config, !geteuid()) : ENOENT;

	return !errnum || errnum == EACCES || errnum == EPERM;
}

void listing_print(const char *cpu_label, bool has_counters)
{
	OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };
	size_t count;
	const struct op_generic_event *generic = op_generic_events(&count);

	printf("oprofile: available events for CPU type \"%s\"\n\n", cpu_label);
	puts("Give an event to operf -e or opcontrol --event as "
	     "NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]].");
	puts(has_counters ? "The kernel's own names come first, and work on most CPUs; then this "
			    "CPU's.\n"
			  : "This machine has no hardware counters. If you ask for " OP_CYCLES_NAME
			    ", the timer stands in.\n");
	if (has_counters)
		op_native_events_load(&natives);
	for (size_t i = 0; i < count; i++) {
		if (is_offered(&generic[i], has_counters) &&
		    !op_native_event_find(&natives, generic[i].names[0]))
			print_event(generic[i].names[0], generic[i].description,
				    generic[i].min_count);
	}
	vec_each(native, &natives)
		print_native(native);
}
