#include "libpp/model/difference.h"

#include <libiberty/hashtab.h>
#include <math.h>

#include "libpp/model/lasting.h"

struct pairing {
	struct pp_profile *profile;
	bool across_paths;
	VEC(struct pp_symbol_row) rows;
	struct op_index index;
	struct op_pool names;
	VEC(const char *) image_names; /* pooled; by position in the profile */
};

static const char *identity(struct pairing *pairing, const struct pp_image *image)
{
	const char *name = image->path;

	return op_pool_intern(&pairing->names,
			      pairing->across_paths && *name == '/' ? lbasename(name) : name);
}

/* The profile's first image of that identity; it gets one if it has none. */
static uint32_t image_for(struct pairing *pairing, const struct pp_image *image)
{
	const char *name = identity(pairing, image);

	vec_each(known, &pairing->image_names) {
		if (*known == name)
			return (uint32_t)(known - pairing->image_names.items);
	}
	vec_push(&pairing->image_names, name);
	vec_push(&pairing->profile->images, *image);
	return (uint32_t)pairing->image_names.count - 1;
}

static const char *paired_name(struct pairing *pairing, const struct pp_symbol_row *row)
{
	if (!row->symbol.name || (pairing->across_paths && row->symbol.is_nameless))
		return pairing->profile->images.items[row->image].path;
	return pairing->across_paths ? pp_lasting_name(pairing->profile, row->name) : row->name;
}

/* Static functions of one name are summed: their addresses do not outlast a rebuild. */
static struct pp_symbol_row *row_for(struct pairing *pairing, struct pp_symbol_row row)
{
	row.name = paired_name(pairing, &row);

	uint32_t hash = op_hash_mix(htab_hash_string(row.name),
				    (uint64_t)row.application << 32 | row.image),
		 id;

	index_each(id, &pairing->index, hash) {
		struct pp_symbol_row *known =
			id < pairing->rows.count ? &pairing->rows.items[id] : NULL;

		if (known && known->application == row.application && known->image == row.image &&
		    !strcmp(known->name, row.name))
			return known;
	}
	op_index_add(&pairing->index, hash, (uint32_t)pairing->rows.count);
	return vec_push(&pairing->rows,
			(struct pp_symbol_row){ row.application, row.image, row.symbol, row.name });
}

static void add_rows(struct pairing *pairing, const struct pp_symbols *symbols,
		     const struct pp_profile *profile, bool are_old)
{
	size_t image_count = profile->selection.data.images.count;
	OP_AUTO_FREE uint32_t *images = XNEWVEC(uint32_t, image_count);

	for (size_t i = 0; i < image_count; i++)
		images[i] = image_for(pairing, &profile->images.items[i]);
	vec_each(from, &symbols->rows) {
		struct pp_symbol_row *row =
			row_for(pairing, (struct pp_symbol_row){ images[from->application],
								 images[from->image], from->symbol,
								 from->name });
		uint64_t **counts = are_old ? &row->old_counts : &row->counts;

		*counts = *counts ?: pp_counts_new(pairing->profile);
		pp_counts_add(pairing->profile, *counts, from->counts);
	}
}

void pp_symbols_pair(struct pp_symbols *symbols, struct pp_profile *profile,
		     const struct pp_symbols *old_symbols, const struct pp_profile *old_profile,
		     bool across_paths)
{
	struct pairing pairing = { profile, across_paths };

	vec_each(image, &profile->images)
		vec_push(&pairing.image_names, identity(&pairing, image));
	add_rows(&pairing, symbols, profile, false);
	add_rows(&pairing, old_symbols, old_profile, true);
	symbols->rows.count = 0;
	symbols->old_totals = old_symbols->totals;
	vec_each(row, &pairing.rows) {
		row->is_gone = !row->counts;
		row->counts = row->counts ?: row->old_counts;
		vec_push(&symbols->rows, *row);
	}
	vec_free(&pairing.rows);
	vec_free(&pairing.image_names);
	op_index_free(&pairing.index);
	op_pool_free(&pairing.names);
}

static double share_of(const struct pp_profile *profile, const uint64_t *counts,
		       const uint64_t *totals, size_t column)
{
	return pp_percent(pp_counts_lead(profile, counts + column),
			  pp_counts_lead(profile, totals + column));
}

double pp_share_change(const struct pp_profile *profile, const struct pp_symbols *symbols,
		       const struct pp_symbol_row *row, size_t column)
{
	double before = row->old_counts
				? share_of(profile, row->old_counts, symbols->old_totals, column)
				: 0;
	double after = row->is_gone ? 0 : share_of(profile, row->counts, symbols->totals, column);

	if (before > 0)
		return 100 * (after - before) / before;
	return after > 0 ? INFINITY : 0;
}

bool pp_columns_match(const struct pp_columns *a, const struct pp_columns *b, struct op_error *err)
{
	bool match = a->list.count == b->list.count && a->axis == b->axis;

	for (size_t i = 0; match && i < a->list.count; i++)
		match = !strcmp(a->list.items[i].event->name, b->list.items[i].event->name) &&
			a->list.items[i].event->count == b->list.items[i].event->count;
	return match || op_fail(err, "the two profiles differ in their events, counts or columns; "
				     "select or merge until they agree, or use --compare");
}

bool pp_symbol_reaches(const struct pp_profile *profile, const struct pp_symbols *symbols,
		       const struct pp_symbol_row *row, double threshold)
{
	if (!symbols->old_totals)
		return pp_counts_reach(profile, row->counts, symbols->totals, threshold);
	for (size_t i = 0; i < (profile->is_spread ? 1 : pp_column_count(profile)); i++) {
		if (fabs(pp_share_change(profile, symbols, row, i)) >= threshold)
			return true;
	}
	return false;
}
