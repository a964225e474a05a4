/* The files of a recorded image, opened: where its offsets lie in them, and their DWARF. */
#ifndef PP_SYMBOLIZE_CODE_FILE_H
#define PP_SYMBOLIZE_CODE_FILE_H

#include "libimage/dwarf.h"
#include "libpp/symbolize/finder.h"
#include "libpp/symbolize/module_file.h"

struct pp_code_file {
	struct pp_binary binary;
	image_segments layout; /* empty if no offset can be placed in a file */
	struct pp_module_file module;
	struct image_dwarf debug;
};

void pp_code_file_open(struct pp_code_file *file, const struct db_image *image,
		       struct pp_finder *finder);
void pp_code_file_close(struct pp_code_file *file);

/* Call it once at most. NULL if there is none. `bias` turns the layout's addresses into its. */
Dwarf *pp_code_file_dwarf(struct pp_code_file *file, uint64_t *bias,
			  const struct op_notifier *notifier);

#endif
