#include "libpp/html/page.h"

#include <inttypes.h>

#include "libop/base/clock.h"
#include "libop/base/escape.h"
#include "libop/events/resolve.h"
#include "libpp/html/sources.h"
#include "libpp/model/tree.h"
#include "libpp/select/explain.h"
#include "libpp/text/brief.h"

#define EMBED(name, file)                                                           \
	__asm__(".globl " #name "\n.hidden " #name "\n.pushsection .rodata\n" #name \
		": .incbin \"libpp/html/" file "\"\n.byte 0\n.popsection");         \
	extern const char name[] __attribute__((visibility("hidden")))

EMBED(page_html, "page.html");
EMBED(page_css, "page.css");
EMBED(model_js, "model.js");
EMBED(flame_js, "flame.js");
EMBED(panels_js, "panels.js");
EMBED(strip_js, "strip.js");
EMBED(main_js, "main.js");

static void put_fact(FILE *file, const char *label, const char *text)
{
	if (!*text)
		return;
	fprintf(file, "\"%s\":", label);
	op_put_json(file, text);
	fputc(',', file);
}

static void put_run(FILE *file, const struct pp_stacks *stacks)
{
	const struct db_data *data = &stacks->profile->selection.data;
	struct db_run sum = pp_runs_sum(data);

	fputs("\"run\":{", file);
	if (data->runs.count) {
		const struct db_run *run = &data->runs.items[data->runs.count - 1];

		put_fact(file, "command", run->command);
		put_fact(file, "host", run->host);
		put_fact(file, "kernel", run->kernel);
		put_fact(file, "cpu", run->cpu_model);
		put_fact(file, "source", run->source);
	}
	put_fact(file, "event", stacks->event->name);
	put_fact(file, "replaces", stacks->event->replaced_name);
	put_fact(file, "only",
		 stacks->event->kernel == stacks->event->user ? ""
		 : stacks->event->user			      ? "user"
							      : "kernel");
	fprintf(file,
		"\"count\":%" PRIu64 ",\"isClock\":%d,\"start\":%" PRIu64
		",\"seconds\":%.3f,\"lost\":%" PRIu64 ",\"stacks\":%" PRIu64
		",\"completePercent\":%.1f},\n",
		stacks->event->count, op_event_is_clock(stacks->event),
		(uint64_t)sum.covered.from_ms ?: sum.start_unix_ns / OP_NS_PER_MS,
		op_seconds(sum.duration_ns), db_run_lost_samples(&sum), sum.stacks,
		db_run_complete_percent(&sum));
}

static const char *kind_of(const struct pp_stacks *stacks, const struct pp_function *function)
{
	if (function->is_application)
		return "application";
	if (function->is_nameless || !function->mangled)
		return function->image == OP_NO_ID ? "cut" : "unnamed";
	return pp_image_is_kernel(stacks->profile, function->image) ? "kernel" : "user";
}

static void put_functions(FILE *file, const struct pp_stacks *stacks)
{
	fputs("\"functions\":[", file);
	vec_each(function, &stacks->functions) {
		OP_AUTO_FREE char *brief = pp_brief_name(function->name);

		fputs(function == stacks->functions.items ? "{" : ",\n{", file);
		put_fact(file, "name", function->name);
		put_fact(file, "brief", strcmp(brief, function->name) ? brief : "");
		put_fact(file, "image", pp_function_image(stacks, function));
		put_fact(file, "file", function->line.file ?: "");
		fprintf(file, "\"line\":%u,\"kind\":\"%s\"}", function->line.number,
			kind_of(stacks, function));
	}
	fputs("],\n", file);
}

/* Three numbers a node: its level, its function, and its own samples. */
static void put_tree(FILE *file, const struct pp_stacks *stacks, const pp_times *times)
{
	OP_CLEANUP(pp_tree_free) struct pp_tree tree;

	pp_tree_build(&tree, stacks, &(struct pp_tree_options){ .with_applications = true });
	fputs("\"nodes\":[", file);
	vec_each(node, &tree.nodes)
		fprintf(file, "%s%u,%u,%" PRIu64, node == tree.nodes.items ? "" : ",", node->level,
			node->function, node->self);
	fputs("],\n", file);
	pp_put_html_slices(file, &tree, times);
}

static void put_data(FILE *file, const struct pp_stacks *stacks,
		     const struct pp_source_search *search, const op_strings *warnings)
{
	pp_times times = { 0 };

	pp_times_list(&times, stacks);
	fputc('{', file);
	put_run(file, stacks);
	put_functions(file, stacks);
	put_tree(file, stacks, &times);
	pp_put_html_sources(file, stacks, &times, search);
	vec_free(&times);
	fputs("\"warnings\":[", file);
	vec_each(warning, warnings) {
		fputs(warning == warnings->items ? "" : ",", file);
		op_put_json(file, *warning);
	}
	fputs("]}", file);
}

/* Writes the template up to the marker, and returns what follows that. */
static const char *put_until(FILE *file, const char *template, const char *marker)
{
	const char *found = strstr(template, marker);

	fwrite(template, 1, (size_t)(found - template), file);
	return found + strlen(marker);
}

void pp_write_html(FILE *file, const struct pp_stacks *stacks,
		   const struct pp_source_search *search, const op_strings *warnings)
{
	const char *rest = put_until(file, page_html, "/* STYLE */");

	fputs(page_css, file);
	rest = put_until(file, rest, "/* DATA */");
	put_data(file, stacks, search, warnings);
	rest = put_until(file, rest, "/* SCRIPT */");
	fprintf(file, "%s%s%s%s%s%s", model_js, flame_js, panels_js, strip_js, main_js, rest);
}
