/*
 * A process's mappings of code between one exec and the next, with their recent past: a sample is
 * looked up in the mappings of its own time, though later changes have been applied already.
 */
#ifndef DAEMON_ADDRESS_SPACE_H
#define DAEMON_ADDRESS_SPACE_H

#include "daemon/space/code.h"

struct mapping {
	uint64_t start;
	uint64_t end;
	uint64_t offset; /* of `start`, in the image */
	uint64_t born;
	uint64_t died; /* only once it is retired */
	struct code *code;
};

struct address_space {
	uint64_t born;
	bool saw_birth;		     /* else the program is older than that */
	struct address_space *older; /* what this process ID had before */
	struct code *application;
	VEC(struct mapping) live; /* sorted, and disjoint */
	VEC(struct mapping) retired;
};

/* Takes over `older`. The mappings are those of `parent`, or none if that is NULL. */
struct address_space *address_space_new(uint64_t born, const struct address_space *parent,
					struct address_space *older);

/* The older ones too. */
void address_space_free(struct address_space *space);

/* Replaces what it overlaps. Takes its own reference to the code, as does the next. */
void address_space_map(struct address_space *space, struct mapping mapping);

/* Adds only the parts that nothing else covers. */
void address_space_fill_gaps(struct address_space *space, struct mapping mapping);

/* The one in force at `time`; the oldest, if all are later. */
struct address_space *address_space_at(struct address_space *newest, uint64_t time);

const struct mapping *address_space_find(const struct address_space *space, uint64_t address,
					 uint64_t time);

/* Drops what only a sample from before `time` could need. */
void address_space_forget(struct address_space *newest, uint64_t time);

#endif
