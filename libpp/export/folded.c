#include "libpp/export/folded.h"

#include <inttypes.h>

#include "libop/base/file.h"

/* The format has no quoting, so a semicolon is written as other awkward bytes are. */
static void append_name(op_bytes *line, const char *name)
{
	for (; *name; name++) {
		if (*name == ';')
			op_bytes_append(line, "\\x3b", 4);
		else
			vec_push(line, (uint8_t)*name);
	}
}

void pp_write_folded(FILE *file, const struct pp_tree *tree)
{
	OP_AUTO_FREE size_t *lengths = XCNEWVEC(size_t, tree->levels + 1);
	OP_CLEANUP(op_bytes_free) op_bytes line = { 0 };

	vec_each(node, &tree->nodes) {
		line.count = lengths[node->level];
		if (node->level)
			vec_push(&line, ';');
		append_name(&line, pp_node_function(tree, node)->name);
		lengths[node->level + 1] = line.count;
		if (node->self + node->pruned) {
			fwrite(line.items, 1, line.count, file);
			fprintf(file, " %" PRIu64 "\n", node->self + node->pruned);
		}
	}
}
