/* Where the binaries are found, for the patterns that name them by that place. */
#ifndef PP_LOCATOR_H
#define PP_LOCATOR_H

#include "libpp/symbolize/finder.h"

struct pp_located {
	struct db_image_key key;
	char *path;
};

/* Set the finder's roots and search directories, and zero the rest. */
struct pp_locator {
	struct pp_finder finder;
	VEC(struct pp_located) known;
	struct op_index index;
	struct op_pool names;
};

/* NULL if it is not found, or can be nowhere but at its own path below the one root. */
const char *pp_locate(struct pp_locator *locator, const struct db_image_key *key);
void pp_locator_free(struct pp_locator *locator);

#endif
