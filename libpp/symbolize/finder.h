/* Finds the files of a recorded image. A file of another build is never used. */
#ifndef PP_FINDER_H
#define PP_FINDER_H

#include "libdb/data.h"
#include "libimage/elf_file.h"

struct pp_finder {
	const op_strings *roots;
	const op_strings *search_dirs;
	const op_strings *session_dirs;
	const char *kernel_release; /* if the distribution's kernel files shall be looked for */
	const struct op_notifier *notifier;
	/* The files below the search directories, by base name; listed when first needed. */
	op_strings listing;
	bool listed;
	bool has_kernel_files;
};

void pp_finder_free(struct pp_finder *finder);

struct pp_binary {
	struct image_file *file;  /* NULL if none was found */
	struct image_file *debug; /* a second file with more symbols, or NULL */
	bool is_stored_copy;
};

/* Tells the notifier when a file that is needed for names is missing or has changed. */
void pp_finder_open(struct pp_finder *finder, const struct db_image *image,
		    struct pp_binary *binary);
void pp_binary_close(struct pp_binary *binary);

/* The real path of the image below the roots or search directories, to be freed; or NULL. */
char *pp_finder_locate(struct pp_finder *finder, const struct db_image_key *key);

#endif
