/* The second stage of a report: from offsets in an image to functions and lines, each once. */
#ifndef PP_SYMBOLIZER_H
#define PP_SYMBOLIZER_H

#include "libpp/symbolize/finder.h"
#include "libpp/symbolize/lines.h"
#include "libpp/symbolize/units.h"

struct pp_symbol {
	const char *name; /* pooled and still mangled; NULL for an image's unnamed code */
	uint64_t vma;
	uint64_t size;
	struct pp_line line;
	bool is_in_file;  /* else the address is only an offset */
	bool is_local;	  /* so others may have its name */
	bool is_nameless; /* its name is made from its address */
};

struct pp_place {
	uint64_t offset;
	uint64_t vma;
	struct pp_line line;
	uint32_t symbol;
	bool is_in_file;
};

struct pp_resolved {
	VEC(struct pp_place) places; /* by offset */
	VEC(struct pp_symbol) symbols;
	VEC(pp_inlines) inlines; /* by place, if they were asked for */
	const char *found_at;	 /* pooled; NULL if no file was found, or only the session's copy */
	uint64_t mtime;		 /* of the binary; 0 if not known */
	bool is_missing;	 /* it is a file, and was not found */
	bool is_narrow;		 /* its addresses have 32 bits */
	bool is_big_endian;
};

enum pp_line_detail {
	PP_NO_LINES,
	PP_SYMBOL_LINES,
	PP_ALL_LINES,
};

/* Call it for every offset wanted, in any order and however often, and then resolve. */
static inline void pp_resolved_ask(struct pp_resolved *resolved, uint64_t offset)
{
	vec_push(&resolved->places, (struct pp_place){ .offset = offset });
}

/* Opens the image's files, and closes them again. */
void pp_resolve(struct pp_resolved *resolved, const struct db_image *image,
		struct pp_finder *finder, enum pp_line_detail lines, bool inlines,
		struct op_pool *pool);
void pp_resolved_free(struct pp_resolved *resolved);

/* The offset must have been asked for. */
static inline const struct pp_place *pp_resolved_place(const struct pp_resolved *resolved,
						       uint64_t offset)
{
	return &resolved->places.items[vec_upper_bound(&resolved->places, offset, offset) - 1];
}

static inline const pp_inlines *pp_resolved_inlines(const struct pp_resolved *resolved,
						    const struct pp_place *place)
{
	static const pp_inlines none;

	return resolved->inlines.count ? &resolved->inlines.items[place - resolved->places.items]
				       : &none;
}

#endif
