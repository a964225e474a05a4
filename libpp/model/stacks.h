/*
 * The selected samples of one event as stacks of named frames, with inlined calls among them. A
 * sample that was recorded without a stack is one of a single frame.
 */
#ifndef PP_MODEL_STACKS_H
#define PP_MODEL_STACKS_H

#include "libpp/model/places.h"

/* Within an image, a global name is one function, wherever it was inlined. */
struct pp_function {
	const char *name; /* printable */
	const char *mangled;
	uint32_t image; /* OP_NO_ID for the root of cut stacks */
	struct pp_line line;
	uint64_t origin;     /* tells it from other local functions of its name */
	bool is_application; /* no function, but the program that a stack ran in */
	bool is_nameless;
	bool is_focus;
};

/* A line of a function. Each is held once. */
struct pp_frame {
	uint32_t function;
	bool is_inlined;
	struct pp_line line;
};

struct pp_stack {
	const uint32_t *frames; /* outermost first */
	size_t depth;
	uint32_t application; /* a function */
	uint64_t count;
	const struct db_context *context;
};

struct pp_span {
	uint32_t first;
	uint32_t count;
};

struct pp_stacks {
	struct pp_profile *profile;
	const struct op_event *event;
	uint64_t total;
	bool has_focus;
	VEC(struct pp_function) functions;
	VEC(struct pp_frame) frames;

	/* What a place expands to, and where the places of the selection's data are among those. */
	VEC(uint32_t) expansions;
	struct pp_span *of_node;
	struct pp_span **of_place; /* by image and place */
	uint32_t *of_application;
	struct pp_places places;
};

/* Takes the selection's first event. Its other axes must have been merged. */
void pp_stacks_build(struct pp_stacks *stacks, struct pp_profile *profile,
		     const struct pp_naming *naming);
void pp_stacks_free(struct pp_stacks *stacks);

/* From now on, only the stacks through a function that matches are visited. */
bool pp_stacks_focus(struct pp_stacks *stacks, const char *pattern, struct op_error *err);

void pp_stacks_each(const struct pp_stacks *stacks,
		    void (*visit)(void *context, const struct pp_stack *stack), void *context);

static inline const struct pp_function *pp_function_of(const struct pp_stacks *stacks,
						       uint32_t frame)
{
	return &stacks->functions.items[stacks->frames.items[frame].function];
}

/* The frame's line if it is in its function's file, or else 0. */
static inline uint32_t pp_line_in_function(const struct pp_stacks *stacks, uint32_t frame)
{
	struct pp_line line = stacks->frames.items[frame].line;

	return line.file == pp_function_of(stacks, frame)->line.file ? line.number : 0;
}

/* The short name of a function's image, or "". */
static inline const char *pp_function_image(const struct pp_stacks *stacks,
					    const struct pp_function *function)
{
	return function->image == OP_NO_ID
		       ? ""
		       : stacks->profile->images.items[function->image].short_name;
}

#endif
