#include "libpp/text/tree_text.h"

#include <inttypes.h>

#include "libpp/select/explain.h"
#include "libpp/text/preamble.h"
#include "libpp/text/table.h"

/* Of the two shares, with room for a few branches and for what follows a name. */
#define MARGIN_WIDTH 40
#define MIN_NAME_WIDTH 60

/* For a terminal. A call that is the only one shown goes on straight below, or deep trees would not
 * fit. */
static void write_branches(FILE *file, const struct pp_node *node, const char **bars)
{
	bool forks = node->level && !(node->is_first && node->is_last);

	for (uint32_t level = 0; level < node->level; level++)
		fputs(bars[level], file);
	if (forks)
		fputs(node->is_last ? "└─ " : "├─ ", file);
	bars[node->level] = !forks ? "" : node->is_last ? "   " : "│  ";
}

static void write_share(const struct pp_output *out, uint64_t count, uint64_t total, bool is_heated)
{
	double percent = pp_percent(count, total);
	const char *heat = pp_output_heat(out, is_heated ? percent : 0);

	if (count || !out->is_terminal)
		fprintf(out->file, "%s%6.2f%%%s ", heat, percent, pp_output_plain(heat));
	else
		fprintf(out->file, "%8s", "");
}

/* The image is named where it changes. */
static void write_name(const struct pp_output *out, const struct pp_tree *tree,
		       const struct pp_node *node)
{
	const struct pp_function *function = pp_node_function(tree, node);
	const struct pp_function *above =
		node->parent == OP_NO_ID ? NULL
					 : pp_node_function(tree, &tree->nodes.items[node->parent]);
	OP_AUTO_FREE char *name =
		pp_fitted_symbol(out, function->name,
				 OP_MAX(out->width, MARGIN_WIDTH + MIN_NAME_WIDTH) - MARGIN_WIDTH);
	FILE *file = out->file;

	fputs(name, file);
	if (node->is_inlined)
		fputs(" (inlined)", file);
	if (function->mangled && !function->is_nameless &&
	    (!above || above->image != function->image)) {
		const char *image = pp_function_image(tree->stacks, function);

		fprintf(file, *image == '[' ? "  %s" : "  [%s]", image);
	}
	fputc('\n', file);
}

static void write_heading(const struct pp_output *out, const struct pp_tree *tree, bool bottom_up)
{
	const struct pp_stacks *stacks = tree->stacks;
	struct db_run sum = pp_runs_sum(&stacks->profile->selection.data);
	const char *bold = pp_output_bold(out);

	pp_write_preamble(out, stacks->profile, "");
	fprintf(out->file, "%" PRIu64 " sample%s", stacks->total, op_plural(stacks->total));
	if (stacks->has_focus)
		fprintf(out->file, ", %" PRIu64 " in focus", tree->total);
	if (sum.stacks)
		fprintf(out->file, "; %.1f%% of the recorded stacks are complete",
			db_run_complete_percent(&sum));
	fprintf(out->file, "\n%s%7s %7s  %s%s\n", bold, "total", "self",
		bottom_up ? "function, and below it its callers" : "function",
		pp_output_plain(bold));
}

void pp_write_tree(const struct pp_output *out, const struct pp_tree *tree, bool bottom_up)
{
	OP_AUTO_FREE const char **bars = XCNEWVEC(const char *, tree->levels);

	write_heading(out, tree, bottom_up);
	vec_each(node, &tree->nodes) {
		uint64_t innermost = node->level || tree->stacks->has_focus ? 0 : node->total;

		if (out->is_terminal && !node->level && node != tree->nodes.items)
			fputc('\n', out->file);
		write_share(out, node->total, tree->stacks->total, false);
		write_share(out, bottom_up ? innermost : node->self, tree->stacks->total, true);
		fputc(' ', out->file);
		if (out->is_terminal)
			write_branches(out->file, node, bars);
		else
			fprintf(out->file, "%*s", 2 * (int)node->level, "");
		write_name(out, tree, node);
	}
}
