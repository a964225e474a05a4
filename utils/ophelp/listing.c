#include "utils/ophelp/listing.h"

#include <inttypes.h>

#include "libop/base/escape.h"

#define WIDTH 99
#define TAB_WIDTH 8
#define MASK_INDENT 14
#define SYNTAX_HINT                                          \
	"Give an event to operf -e or opcontrol --event as " \
	"NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]]."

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

static uint64_t default_mask(const struct op_native_event *native)
{
	uint64_t value = 0;

	vec_each(mask, &native->masks)
		value |= mask->is_default ? mask->value : 0;
	return value;
}

static void print_event(const struct op_native_event *native)
{
	OP_AUTO_FREE char *description = op_format(
		"%s (min count: %" PRIu64 ")", native->event.description, native->event.min_count);

	printf("%s: (counter: all)\n\t", native->event.name);
	print_wrapped(description, TAB_WIDTH, TAB_WIDTH);
	if (native->masks.count)
		printf("\tUnit masks (default 0x%" PRIx64 ")\n\t----------\n",
		       default_mask(native));
	vec_each(mask, &native->masks) {
		OP_AUTO_FREE char *text = op_format("0x%02" PRIx64 ": (name=%s) %s", mask->value,
						    mask->name, mask->description);

		putchar('\t');
		print_wrapped(text, TAB_WIDTH, MASK_INDENT);
	}
}

void listing_print(const struct catalogue *catalogue)
{
	printf("oprofile: available events for CPU type \"%s\"\n\n" SYNTAX_HINT "\n",
	       catalogue->label);
	puts(catalogue->has_counters
		     ? "The kernel's own names come first, and work on most CPUs; then this "
		       "CPU's.\n"
		     : "This machine has no hardware counters. If you ask for " OP_CYCLES_NAME
		       ", the timer stands in.\n");
	vec_each(native, &catalogue->events)
		print_event(native);
}

static void print_xml_masks(const struct op_native_event *native)
{
	printf("<unit_masks default=\"%" PRIu64 "\" category=\"bitmask\">\n", default_mask(native));
	vec_each(mask, &native->masks) {
		fputs("<unit_mask", stdout);
		op_put_xml_attribute(stdout, "name", mask->name);
		printf(" mask=\"%" PRIu64 "\"", mask->value);
		op_put_xml_attribute(stdout, "desc", mask->description);
		puts("/>");
	}
	puts("</unit_masks>");
}

void listing_print_xml(const struct catalogue *catalogue)
{
	fputs("<?xml version=\"1.0\" ?>\n<help_events schemaversion=\"2.0\">\n<header", stdout);
	op_put_xml_attribute(stdout, "title", catalogue->label);
	op_put_xml_attribute(stdout, "doc", SYNTAX_HINT);
	puts("/>");
	vec_each(native, &catalogue->events) {
		fputs("<event", stdout);
		op_put_xml_attribute(stdout, "event_name", native->event.name);
		op_put_xml_attribute(stdout, "desc", native->event.description);
		printf(" counter_mask=\"%u\" min_count=\"%" PRIu64 "\">\n",
		       (1U << OP_MAX_EVENTS) - 1, native->event.min_count);
		if (native->masks.count)
			print_xml_masks(native);
		puts("</event>");
	}
	puts("</help_events>");
}

static void print_json_names(const char *name, const char *description)
{
	fputs("{\"name\": ", stdout);
	op_put_json(stdout, name);
	fputs(", \"description\": ", stdout);
	op_put_json(stdout, description);
}

void listing_print_json(const struct catalogue *catalogue)
{
	fputs("{\"version\": 1, \"cpu\": ", stdout);
	op_put_json(stdout, catalogue->label);
	fputs(", \"events\": [", stdout);
	vec_each(native, &catalogue->events) {
		fputs(native == catalogue->events.items ? "\n  " : ",\n  ", stdout);
		print_json_names(native->event.name, native->event.description);
		printf(", \"code\": %" PRIu64 ", \"min_count\": %" PRIu64 ", \"unit_masks\": [",
		       native->code, native->event.min_count);
		vec_each(mask, &native->masks) {
			fputs(mask == native->masks.items ? "" : ", ", stdout);
			print_json_names(mask->name, mask->description);
			printf(", \"value\": %" PRIu64 ", \"default\": %s}", mask->value,
			       mask->is_default ? "true" : "false");
		}
		fputs("]}", stdout);
	}
	puts("\n]}");
}
