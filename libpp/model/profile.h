/* What every view of a selection shares: the names of its images, and rows of counts by column. */
#ifndef PP_PROFILE_H
#define PP_PROFILE_H

#include <libiberty/objalloc.h>

#include "libop/base/pool.h"
#include "libpp/select/selection.h"

#define PP_TRUNCATED_NAME "[truncated]"

/* All of these are printable. */
struct pp_image {
	const char *name; /* as it was recorded */
	const char *short_name;
	const char *found_at; /* the name, until symbols have been read from somewhere else */
	const char *path;     /* the name without the mark of its build */
	const char *archive;  /* that its samples were read from, or NULL; not for printing */
	/* These come with the symbols. */
	uint64_t mtime;
	bool is_narrow;
	bool is_big_endian;
};

struct pp_profile {
	struct pp_selection selection;
	VEC(struct pp_image) images; /* at the positions that they have in the selection's data */
	struct op_pool pool;
	struct objalloc *memory;
	bool is_spread; /* the columns are shown as their sum */
};

/* Call it once the selection is filled in. */
void pp_profile_init(struct pp_profile *profile);
void pp_profile_free(struct pp_profile *profile);

/* Names anonymous and JIT code without its process and addresses, which no other run shares. */
void pp_profile_forget_processes(struct pp_profile *profile);

/* A pooled copy that is safe to print. */
const char *pp_profile_printable(struct pp_profile *profile, const char *text);

static inline size_t pp_column_count(const struct pp_profile *profile)
{
	return profile->selection.columns.list.count;
}

/* A zero for each column. It lives as long as the profile. */
uint64_t *pp_counts_new(struct pp_profile *profile);
void pp_counts_add(const struct pp_profile *profile, uint64_t *sum, const uint64_t *counts);

/* What rows are ordered by: the first column, or the sum if that is what is shown. */
uint64_t pp_counts_lead(const struct pp_profile *profile, const uint64_t *counts);

static inline int pp_counts_compare(const struct pp_profile *profile, const uint64_t *a,
				    const uint64_t *b)
{
	uint64_t left = pp_counts_lead(profile, a), right = pp_counts_lead(profile, b);

	return OP_COMPARE(left, right);
}

static inline double pp_percent(uint64_t count, uint64_t total)
{
	return total ? 100 * (double)count / (double)total : 0;
}

/* Whether some column has at least that share of its total. */
bool pp_counts_reach(const struct pp_profile *profile, const uint64_t *counts,
		     const uint64_t *totals, double percent);

static inline bool pp_image_is_kernel(const struct pp_profile *profile, uint32_t image)
{
	enum db_image_kind kind = profile->selection.data.images.items[image].key.kind;

	return kind == DB_IMAGE_KERNEL || kind == DB_IMAGE_MODULE;
}

#endif
