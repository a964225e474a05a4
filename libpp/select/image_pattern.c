#include "libpp/select/image_pattern.h"

#include <fnmatch.h>

#include "libimage/elf_file.h"

void pp_image_patterns_add(pp_image_patterns *patterns, const char *word)
{
	OP_CLEANUP(image_file_close_at) struct image_file *file = image_file_open(word);
	struct pp_image_pattern pattern = { .glob = xstrdup(word),
					    .real_path = realpath(word, NULL) };

	if (file)
		pattern.id = image_file_build_id(file);
	vec_push(patterns, pattern);
}

void pp_image_patterns_free(pp_image_patterns *patterns)
{
	vec_each(pattern, patterns) {
		free(pattern->glob);
		free(pattern->real_path);
	}
	vec_free(patterns);
}

/* Also to the letter: "[vdso]" is a name before it is a pattern. */
static bool glob_matches(const char *glob, const char *name)
{
	return !strcmp(glob, name) || !fnmatch(glob, name, 0);
}

static bool matches(const struct pp_image_pattern *pattern, const char *rooted,
		    const struct db_image_key *image)
{
	const char *base_name = lbasename(image->name);

	if (glob_matches(pattern->glob, image->name) || glob_matches(pattern->glob, rooted) ||
	    glob_matches(pattern->glob, base_name))
		return true;
	if (!pattern->real_path)
		return false;
	/* A copy under another name is another image; under the same name it is this one, moved. */
	return !strcmp(pattern->real_path, image->name) || !strcmp(pattern->real_path, rooted) ||
	       (pattern->id.size && op_image_id_equal(&pattern->id, &image->id) &&
		(image->kind != DB_IMAGE_FILE ||
		 !strcmp(lbasename(pattern->real_path), base_name)));
}

bool pp_image_patterns_match(const pp_image_patterns *patterns, struct pp_locator *locator,
			     const struct db_image_key *image)
{
	OP_AUTO_FREE char *rooted = concat(locator->finder.roots->items[0], image->name, NULL);
	const char *found_at = pp_locate(locator, image);

	vec_each(pattern, patterns) {
		if (matches(pattern, rooted, image) ||
		    (found_at && matches(pattern, found_at, image)))
			return true;
	}
	return false;
}
