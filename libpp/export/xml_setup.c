#include "libpp/export/xml_setup.h"

#include <inttypes.h>

#include "libop/base/escape.h"
#include "libop/events/generic.h"

struct class
{
	uint32_t cpu;
	uint32_t event;
	uint64_t mask;
};

struct setup {
	VEC(const struct pp_column *) events;
	VEC(struct class) classes;
	uint32_t cpu_limit;
	bool has_masks;
};

static struct class class_of(struct setup *setup, const struct pp_column *column)
{
	uint32_t id = 0;

	while (id < setup->events.count &&
	       (strcmp(setup->events.items[id]->event->name, column->event->name) != 0 ||
		setup->events.items[id]->event->count != column->event->count ||
		setup->events.items[id]->unit_mask != column->unit_mask))
		id++;
	if (id == setup->events.count)
		vec_push(&setup->events, column);
	return (struct class){ column->cpu, id, column->unit_mask };
}

static int compare_classes(const void *left, const void *right)
{
	const struct class *a = left, *b = right;

	return OP_COMPARE(a->event, b->event) ?: OP_COMPARE(a->cpu, b->cpu);
}

static void find_classes(struct setup *setup, const struct pp_columns *columns,
			 struct pp_xml_classes *classes)
{
	size_t kept = 0;

	vec_each(column, &columns->list) {
		vec_push(&setup->classes, class_of(setup, column));
		setup->cpu_limit = OP_MAX(setup->cpu_limit, column->cpu + 1U);
		setup->has_masks |= column->unit_mask != 0;
	}
	vec_sort(&setup->classes, compare_classes);
	vec_each(class, &setup->classes) {
		if (!kept || compare_classes(class, &setup->classes.items[kept - 1]))
			setup->classes.items[kept++] = *class;
	}
	setup->classes.count = kept;
	*classes = (struct pp_xml_classes){ XNEWVEC(uint32_t, columns->list.count), kept,
					    setup->events.count > 1 || setup->cpu_limit ||
						    setup->has_masks };
	for (size_t i = 0; kept && i < columns->list.count; i++) {
		struct class wanted = class_of(setup, &columns->list.items[i]);
		const struct class *found = bsearch(&wanted, setup->classes.items, kept,
						    sizeof(wanted), compare_classes);

		classes->of_column[i] = (uint32_t)(found - setup->classes.items);
	}
}

/* OProfile's sessions name the CPU as "TYPE/PROCESSOR". */
static void put_machine(FILE *file, const struct db_data *data, uint32_t cpu_limit)
{
	const struct db_run *run =
		data->runs.count ? &data->runs.items[data->runs.count - 1] : NULL;
	OP_AUTO_FREE char *type = xstrdup(run ? run->machine : "");
	char *processor = type;

	strsep(&processor, "/");
	op_put_xml_attribute(file, "cputype", type);
	op_put_xml_attribute(file, "processor", processor ?: run ? run->cpu_model : "");
	if (cpu_limit)
		fprintf(file, " separatedcpus=\"%u\"", cpu_limit);
	fprintf(file, " mhz=\"%.2f\"", run ? (double)run->cpu_khz / 1000 : 0);
}

static void put_setup(FILE *file, const struct setup *setup)
{
	fputs("<setup>\n", file);
	for (size_t id = 0; id < setup->events.count; id++) {
		const struct pp_column *column = setup->events.items[id];

		if (setup->events.count == 1 && !strcmp(column->event->name, OP_TIMER_NAME)) {
			fprintf(file, "<timersetup rtcinterrupts=\"%" PRIu64 "\"/>\n",
				column->event->count);
			continue;
		}
		fprintf(file, "<eventsetup id=\"%zu\"", id);
		op_put_xml_attribute(file, "eventname", column->event->name);
		fprintf(file, " unitmask=\"%" PRIu64 "\" setupcount=\"%" PRIu64 "\"/>\n",
			column->unit_mask, column->event->count);
	}
	fputs("</setup>\n", file);
}

static void put_classes(FILE *file, const struct setup *setup)
{
	fputs("<classes>\n", file);
	vec_each(class, &setup->classes) {
		fprintf(file, "<class name=\"c%td\"", class - setup->classes.items);
		if (class->cpu != DB_ALL)
			fprintf(file, " cpu=\"%u\"", class->cpu);
		if (setup->events.count > 1)
			fprintf(file, " event=\"%u\"", class->event);
		if (setup->has_masks)
			fprintf(file, " mask=\"%" PRIu64 "\"", class->mask);
		fputs("/>\n", file);
	}
	fputs("</classes>\n", file);
}

void pp_put_xml_head(FILE *file, const struct pp_profile *profile, const char *title,
		     const struct pp_xml_option *options, struct pp_xml_classes *classes)
{
	struct setup setup = { 0 };

	find_classes(&setup, &profile->selection.columns, classes);
	fputs("<?xml version=\"1.0\" ?>\n<profile schemaversion=\"3.1\"", file);
	put_machine(file, &profile->selection.data, setup.cpu_limit);
	op_put_xml_attribute(file, "title", title);
	fputs(">\n<options", file);
	for (; options->name; options++) {
		if (options->value && *options->value)
			op_put_xml_attribute(file, options->name, options->value);
	}
	fputs("/>\n", file);
	put_setup(file, &setup);
	if (classes->are_named)
		put_classes(file, &setup);
	vec_free(&setup.events);
	vec_free(&setup.classes);
}
