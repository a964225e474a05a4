/* Samples by source file and line. */
#ifndef PP_SOURCES_H
#define PP_SOURCES_H

#include "libpp/model/symbols.h"
#include "libpp/symbolize/source_file.h"

struct pp_source_line {
	uint32_t number;
	uint64_t *counts;			     /* NULL if the line itself has no samples */
	VEC(const struct pp_symbol_row *) functions; /* that begin on it */
};

struct pp_source {
	const char *path;    /* as the compiler recorded it */
	const char *archive; /* to take the text from, or NULL */
	uint64_t *counts;
	uint64_t binary_mtime;		  /* of the oldest binary built from it; 0 if not known */
	VEC(struct pp_source_line) lines; /* by number */
};

typedef VEC(struct pp_source) pp_sources;

/* From rows with details and lines, which must outlive them. By falling count. A path is there
 * once for each text that the archives of its binaries have for it. */
void pp_sources_build(pp_sources *sources, struct pp_profile *profile,
		      const struct pp_symbols *symbols, const struct pp_source_search *search);
void pp_sources_free(pp_sources *sources);

#endif
