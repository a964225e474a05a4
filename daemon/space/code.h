/* An image as the collector knows it. The mappings of many processes share one, by counting. */
#ifndef DAEMON_CODE_H
#define DAEMON_CODE_H

#include "daemon/space/name_table.h"

struct rule_table;

struct code {
	struct db_image_key key; /* owns its name */
	uint64_t mtime;
	struct name_table names;  /* empty unless they must be stored */
	struct rule_table *rules; /* the unwinder's, which holds a reference while it is set */
	size_t references;
	uint64_t examined_in_run; /* for whether a copy must be kept */
	/* Its position in the flush being gathered, if that flush's number is this one. */
	uint64_t flush_number;
	uint32_t flush_image;
};

/* With one reference. */
struct code *code_new(const struct db_image_key *key);

static inline struct code *code_hold(struct code *code)
{
	if (code)
		code->references++;
	return code;
}

void code_release(struct code *code);

#endif
