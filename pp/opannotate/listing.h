/* opannotate --assembly: a listing for each binary, in the order of their paths. */
#ifndef PP_OPANNOTATE_LISTING_H
#define PP_OPANNOTATE_LISTING_H

#include "libpp/text/assembly.h"
#include "pp/common.h"

/* `objdump_params` is NULL, or options for objdump with commas or spaces between them. */
bool listing_write(struct common *common, struct pp_symbols *symbols,
		   const struct pp_annotation *annotation, struct pp_listing_options options,
		   const char *objdump_params, struct op_error *err);

#endif
