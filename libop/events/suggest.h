/* The name that a misspelt one most likely means. */
#ifndef OP_EVENTS_SUGGEST_H
#define OP_EVENTS_SUGGEST_H

#include "libop/events/spec.h"

struct op_suggestion {
	const char *typed;
	char best[OP_EVENT_NAME_SIZE]; /* "" if none is close */
	size_t distance;
};

void op_suggestion_offer(struct op_suggestion *suggestion, const char *name);

#endif
