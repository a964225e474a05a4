/*
 * A module's .ko file. The kernel lays out its sections as it likes, so the names that were stored
 * with the samples are what ties an offset to a place in the file.
 */
#ifndef PP_SYMBOLIZE_MODULE_FILE_H
#define PP_SYMBOLIZE_MODULE_FILE_H

#include <elfutils/libdw.h>
#include <elfutils/libdwfl.h>

#include "libdb/data.h"
#include "libimage/segments.h"

struct pp_module_file {
	Dwfl *session;
	Dwfl_Module *module;
	uint64_t text_address; /* in libdwfl's layout; the addresses that we give out count from it
				*/
};

/* False if the file cannot be read as a module. */
bool pp_module_file_open(struct pp_module_file *module, const struct image_file *file);
void pp_module_file_close(struct pp_module_file *module);

/* A segment for each stored function whose name the file has exactly once. */
void pp_module_file_layout(const struct pp_module_file *module, const struct db_image *image,
			   image_segments *layout);

/* Relocated; NULL if there is none. `bias` turns our addresses into its. */
Dwarf *pp_module_file_dwarf(const struct pp_module_file *module, uint64_t *bias);

#endif
