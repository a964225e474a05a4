#include "libpp/export/callgrind.h"

#include <inttypes.h>

/* A frame's own samples if it has no callee, else those of its calls to that function. */
struct cost {
	uint32_t caller;
	uint32_t frame;
	uint32_t callee;
	uint64_t samples;
};

struct writer {
	FILE *file;
	const struct pp_stacks *stacks;
	VEC(struct cost) costs;
	struct op_index index;
	uint64_t total;
	size_t stack_number;
	size_t *last_entered; /* by function: in which stack */
};

static void add_cost(struct writer *writer, uint32_t frame, uint32_t callee, uint64_t samples)
{
	uint32_t hash = op_hash_mix(frame, callee), id;

	index_each(id, &writer->index, hash) {
		if (writer->costs.items[id].frame == frame &&
		    writer->costs.items[id].callee == callee) {
			writer->costs.items[id].samples += samples;
			return;
		}
	}
	op_index_add(&writer->index, hash, (uint32_t)writer->costs.count);
	vec_push(&writer->costs, (struct cost){ writer->stacks->frames.items[frame].function, frame,
						callee, samples });
}

/* Readers add up the calls into a function, so only its outermost in a stack has a cost. */
static void add_stack(void *context, const struct pp_stack *stack)
{
	struct writer *writer = context;

	writer->stack_number++;
	writer->total += stack->count;
	for (size_t i = 0; i < stack->depth; i++) {
		uint32_t function = writer->stacks->frames.items[stack->frames[i]].function;

		if (i)
			add_cost(writer, stack->frames[i - 1], function,
				 writer->last_entered[function] == writer->stack_number
					 ? 0
					 : stack->count);
		writer->last_entered[function] = writer->stack_number;
	}
	add_cost(writer, stack->frames[stack->depth - 1], OP_NO_ID, stack->count);
}

static int compare_costs(const void *left, const void *right)
{
	const struct cost *a = left, *b = right;

	return OP_COMPARE(a->caller, b->caller) ?: OP_COMPARE(a->frame, b->frame) ?: OP_COMPARE(a->callee, b->callee);
}

/* Every name has a number, or one that starts with "(" would be taken for a number. */
static void put_function(const struct writer *writer, const char *prefix, uint32_t id)
{
	const struct pp_function *function = &writer->stacks->functions.items[id];
	const char *image = function->image == OP_NO_ID
				    ? "???"
				    : writer->stacks->profile->images.items[function->image].name;
	OP_AUTO_FREE char *source = op_printable(function->line.file ?: "???");

	fprintf(writer->file, "%sob=%s\n%s=%s\n%sfn=(%u) %s\n", prefix, image,
		*prefix ? "cfi" : "fl", source, prefix, id + 1, function->name);
}

static void put_costs(struct writer *writer)
{
	vec_sort(&writer->costs, compare_costs);
	vec_each(cost, &writer->costs) {
		if (cost == writer->costs.items || cost->caller != cost[-1].caller) {
			fputc('\n', writer->file);
			put_function(writer, "", cost->caller);
		}
		if (cost->callee != OP_NO_ID) {
			put_function(writer, "c", cost->callee);
			fprintf(writer->file, "calls=%" PRIu64 " %u\n", OP_MAX(cost->samples, 1),
				writer->stacks->functions.items[cost->callee].line.number);
		}
		fprintf(writer->file, "%u %" PRIu64 "\n",
			pp_line_in_function(writer->stacks, cost->frame), cost->samples);
	}
}

void pp_write_callgrind(FILE *file, const struct pp_stacks *stacks)
{
	const struct db_data *data = &stacks->profile->selection.data;
	struct writer writer = { file, stacks,
				 .last_entered = XCNEWVEC(size_t, stacks->functions.count) };
	OP_AUTO_FREE char *command =
		op_printable(data->runs.count ? data->runs.items[0].command : "");

	pp_stacks_each(stacks, add_stack, &writer);
	fprintf(file,
		"# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING
		"\ncmd: %s\npositions: line\nevents: Samples\nsummary: %" PRIu64 "\n",
		command, writer.total);
	put_costs(&writer);
	vec_free(&writer.costs);
	op_index_free(&writer.index);
	free(writer.last_entered);
}
