#include "libpp/export/svg.h"

#include <inttypes.h>
#include <libiberty/hashtab.h>
#include <math.h>

#include "libop/base/escape.h"
#include "libpp/text/brief.h"

#define WIDTH 1200
#define MARGIN 10
#define HEADING_HEIGHT 44
#define ROW_HEIGHT 17
#define CHARACTER_WIDTH 6.7
#define MIN_BOX_WIDTH 0.2

static double width_of(const struct pp_tree *tree, uint64_t samples)
{
	return (WIDTH - 2 * MARGIN) * (double)samples / (double)OP_MAX(tree->total, 1);
}

/* Warm for programs and blue for the kernel; a name keeps its shade from one graph to the next. */
static void put_colour(FILE *file, const struct pp_tree *tree, const struct pp_node *node)
{
	const struct pp_function *function = pp_node_function(tree, node);
	unsigned int shade = op_hash_mix(0, htab_hash_string(function->name)) % 40;

	if (!function->mangled)
		fputs("#cfcfcf", file);
	else if (pp_image_is_kernel(tree->stacks->profile, function->image))
		fprintf(file, "#%02x%02xf0", 130 + shade, 175 + shade);
	else
		fprintf(file, "#f8%02x%02x", 135 + 2 * shade, node->is_inlined ? 150 : 85);
}

static void put_change_colour(FILE *file, double change)
{
	unsigned int pale = 235 - (unsigned int)(150 * fabs(change));

	fprintf(file, "#%02x%02x%02x", change < 0 ? pale : 235, pale, change > 0 ? pale : 235);
}

static size_t room_in(double width)
{
	return (size_t)OP_MAX((width - 6) / CHARACTER_WIDTH, 0);
}

static void put_label(FILE *file, const char *name, double x, double y, double width)
{
	size_t room = room_in(width), length = strlen(name);

	if (room < 3)
		return;
	if (length > room) {
		for (length = room - 1; length && (name[length] & 0xc0) == 0x80;)
			length--;
	}

	OP_AUTO_FREE char *shown = xstrndup(name, length);

	fprintf(file, "<text x=\"%.1f\" y=\"%.0f\">", x + 3, y + 12);
	op_put_xml(file, shown);
	fprintf(file, "%s</text>", name[length] ? "…" : "");
}

static void put_box(FILE *file, const struct pp_tree *tree, const struct pp_node *node, double y,
		    const double *change)
{
	const char *name = pp_node_function(tree, node)->name;
	double x = MARGIN + width_of(tree, node->start), width = width_of(tree, node->total);
	OP_AUTO_FREE char *brief = strlen(name) > room_in(width) ? pp_brief_name(name) : NULL;

	fputs("<g><title>", file);
	op_put_xml(file, name);
	fprintf(file, " (%" PRIu64 " sample%s, %.2f%%", node->total, op_plural(node->total),
		pp_percent(node->total, tree->stacks->total));
	if (change && *change >= 1)
		fputs(", new", file);
	else if (change)
		fprintf(file, ", %+.0f%%", 100 * (*change > 0 ? *change / (1 - *change) : *change));
	fprintf(file, ")</title><rect x=\"%.2f\" y=\"%.0f\" width=\"%.2f\" height=\"%d\" fill=\"",
		x, y, width, ROW_HEIGHT - 1);
	if (change)
		put_change_colour(file, *change);
	else
		put_colour(file, tree, node);
	fputs("\"/>", file);
	put_label(file, brief ?: name, x, y, width);
	fputs("</g>\n", file);
}

static void put_heading(FILE *file, const struct pp_tree *tree, uint32_t height, bool has_changes)
{
	const struct pp_stacks *stacks = tree->stacks;
	const struct db_data *data = &stacks->profile->selection.data;
	OP_AUTO_FREE char *title = op_format("%" PRIu64 " samples of %s%s%s", tree->total,
					     stacks->event->name, data->runs.count ? ": " : "",
					     data->runs.count ? data->runs.items[0].command : "");

	fprintf(file,
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		"<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" viewBox=\"0 "
		"0 %d %u\" "
		"font-family=\"monospace\" font-size=\"11\">\n"
		"<style>g rect{stroke:#fff;stroke-width:.3}g:hover "
		"rect{stroke:#000;stroke-width:1}</style>\n"
		"<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		WIDTH, height, WIDTH, height);
	put_label(file, title, MARGIN - 3, 6, WIDTH - 2 * MARGIN);
	put_label(file,
		  has_changes ? "Width is the new cost. Red has grown, and blue has shrunk."
			      : "Width is cost. Blue is the kernel, and pale boxes were inlined.",
		  MARGIN - 3, 22, WIDTH);
	fputc('\n', file);
}

void pp_write_svg(FILE *file, const struct pp_tree *tree, const double *changes)
{
	uint32_t levels = 0;

	vec_each(node, &tree->nodes) {
		if (width_of(tree, node->total) >= MIN_BOX_WIDTH)
			levels = OP_MAX(levels, node->level + 1);
	}
	put_heading(file, tree, HEADING_HEIGHT + levels * ROW_HEIGHT + MARGIN, changes);
	vec_each(node, &tree->nodes) {
		if (width_of(tree, node->total) >= MIN_BOX_WIDTH)
			put_box(file, tree, node,
				HEADING_HEIGHT + (levels - 1 - node->level) * ROW_HEIGHT,
				changes ? &changes[node - tree->nodes.items] : NULL);
	}
	fputs("</svg>\n", file);
}
