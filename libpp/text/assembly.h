/* opannotate's listing: instructions with their samples, and if asked, the source between them. */
#ifndef PP_TEXT_ASSEMBLY_H
#define PP_TEXT_ASSEMBLY_H

#include "libpp/symbolize/source_file.h"
#include "libpp/text/annotation.h"

struct pp_listing_options {
	bool with_source;
	const op_strings *objdump_options; /* NULL: disassemble in this process */
	struct pp_source_search *search;
	const struct pp_naming *naming;
};

/* The rows are those of one image, with details, in the order to list them. */
bool pp_write_assembly(const struct pp_output *out, const struct pp_annotation *annotation,
		       const struct pp_listing_options *options,
		       const struct pp_symbol_row *const *rows, size_t row_count,
		       struct op_error *err);

#endif
