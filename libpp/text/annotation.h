/* opannotate's text: source files with each line's samples in the margin. */
#ifndef PP_ANNOTATION_H
#define PP_ANNOTATION_H

#include "libop/base/file.h"
#include "libpp/model/sources.h"
#include "libpp/text/output.h"

#define PP_WHOLE_FILE UINT32_MAX

struct pp_annotation {
	const struct pp_profile *profile;
	const uint64_t *totals;
	const char *command_line;
	const char *mode; /* lines that say what is shown, each with its newline */
	uint32_t context; /* lines to show around those with samples */
};

void pp_write_banner(const struct pp_output *out, const struct pp_annotation *annotation);
void pp_write_source_header(const struct pp_output *out, const struct pp_annotation *annotation,
			    const struct pp_source *source);

/* Every byte of `text` passes through. If it is NULL, only the functions' totals are written.
 * Returns whether the output now lacks a newline, as the text does. */
bool pp_write_source_text(const struct pp_output *out, const struct pp_annotation *annotation,
			  const struct pp_source *source, const op_bytes *text);

/* One line, with or without its end, after a margin with `counts`, which may be NULL. */
void pp_write_annotated_line(const struct pp_output *out, const struct pp_annotation *annotation,
			     const uint64_t *counts, const uint8_t *text, size_t length);

/* With no margin, and the symbol's total after it. */
void pp_write_symbol_heading(const struct pp_output *out, const struct pp_annotation *annotation,
			     const char *text, const struct pp_symbol_row *row);

#endif
