/*
 * The counts since the last flush. A repeated key costs a lookup and an increment; memory is taken
 * only when there are more distinct keys than any flush has had before.
 */
#ifndef DAEMON_TALLY_H
#define DAEMON_TALLY_H

#include "daemon/space/code.h"
#include "daemon/unwind/unwinder.h"

struct tally_entry {
	uint64_t offset;
	uint64_t count;
	uint32_t image;
	uint32_t context;
};

struct tally {
	struct db_data flush; /* all but the counts */
	uint64_t flushes_taken;
	VEC(struct tally_entry) entries;
	struct op_index index;
	VEC(uint32_t) last_path; /* the nodes of the last stack, from its root */
};

/* The code's position in the flush. */
uint32_t tally_image(struct tally *tally, struct code *code);

/* The context's event is a position among the events that tally_take will be given. */
void tally_count(struct tally *tally, const struct db_context *context, struct code *code,
		 uint64_t offset);

/* The frames are innermost first. */
void tally_count_stack(struct tally *tally, const struct db_context *context,
		       const struct located_stack *stack, bool is_complete);

/* Moves all that was counted into `flush`, which must be empty. */
void tally_take(struct tally *tally, const op_events *events, struct db_data *flush);

void tally_free(struct tally *tally);

#endif
