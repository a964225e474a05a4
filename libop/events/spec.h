/* The text NAME[:COUNT[:UNITMASK[:KERNEL[:USER]]]], taken apart but not looked up. */
#ifndef OP_EVENT_SPEC_H
#define OP_EVENT_SPEC_H

#include <stdint.h>

#include "libop/base/error.h"
#include "libop/base/vec.h"

#define OP_MAX_EVENTS 24
#define OP_EVENT_NAME_SIZE 128

struct op_event_spec {
	char name[OP_EVENT_NAME_SIZE];
	uint64_t count;		       /* 0: the default */
	char mask[OP_EVENT_NAME_SIZE]; /* a number or a name; "0" is the default */
	bool kernel;
	bool user;
	bool has_mask; /* in the text */
	bool has_modes;
};

typedef VEC(struct op_event_spec) op_event_specs;

bool op_event_spec_parse(const char *text, struct op_event_spec *spec, struct op_error *err);

/* Appends the events of a comma list. Those of ocount have no COUNT field. */
bool op_event_specs_parse(const char *list, bool have_counts, op_event_specs *specs,
			  struct op_error *err);

/* All five fields. The caller frees the text. */
char *op_event_spec_format(const struct op_event_spec *spec);

#endif
