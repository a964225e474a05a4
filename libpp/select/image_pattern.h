/* How a word of a profile specification picks images. */
#ifndef PP_IMAGE_PATTERN_H
#define PP_IMAGE_PATTERN_H

#include "libpp/select/locator.h"

struct pp_image_pattern {
	char *glob;
	/* If the word names a file: its real path, and its build, which may have run elsewhere. */
	char *real_path;
	struct op_image_id id;
};

typedef VEC(struct pp_image_pattern) pp_image_patterns;

void pp_image_patterns_add(pp_image_patterns *patterns, const char *word);
void pp_image_patterns_free(pp_image_patterns *patterns);

/* A glob is tried on the recorded path, on where the binary is found, and on the base name. */
bool pp_image_patterns_match(const pp_image_patterns *patterns, struct pp_locator *locator,
			     const struct db_image_key *image);

#endif
