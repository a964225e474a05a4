/* The table of functions that Go 1.18 and later keep for their runtime, which stripping leaves. */
#ifndef IMAGE_GO_TABLE_H
#define IMAGE_GO_TABLE_H

#include "libimage/functions.h"

/* The names last as long as the file is open. */
void image_go_functions_list(const struct image_file *file,
			     void (*visit)(void *context, struct image_range range,
					   const char *name),
			     void *context);

#endif
