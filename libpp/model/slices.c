#include "libpp/model/slices.h"

static int compare_slices(const void *left, const void *right, void *context)
{
	const struct pp_slice *a = left, *b = right;
	const uint64_t *totals = context;

	return OP_COMPARE(totals[b->column], totals[a->column]) ?: OP_COMPARE(a->column, b->column) ?: OP_COMPARE(b->samples, a->samples) ?: OP_COMPARE((uintptr_t)a->row, (uintptr_t)b->row);
}

static void finish(struct pp_slices *slices, const uint64_t *totals)
{
	vec_each(slice, &slices->rows)
		slices->total += slice->samples;
	vec_sort_with(&slices->rows, compare_slices, totals);
}

void pp_slices_of_summary(struct pp_slices *slices, const struct pp_profile *profile,
			  const struct pp_summary *summary)
{
	*slices = (struct pp_slices){ 0 };
	for (uint32_t column = 0; column < pp_column_count(profile); column++) {
		const struct pp_application_row *busiest = summary->applications.items;

		vec_each(application, &summary->applications) {
			if (application->total.counts[column] > busiest->total.counts[column])
				busiest = application;
		}
		vec_push(&slices->rows, (struct pp_slice){ column, NULL, busiest->total.image,
							   summary->totals[column] });
	}
	finish(slices, summary->totals);
}

void pp_slices_of_symbols(struct pp_slices *slices, const struct pp_profile *profile,
			  const struct pp_symbols *symbols)
{
	*slices = (struct pp_slices){ 0 };
	vec_each(row, &symbols->rows) {
		for (uint32_t column = 0; column < pp_column_count(profile); column++) {
			if (row->counts[column])
				vec_push(&slices->rows,
					 (struct pp_slice){ column, row, row->application,
							    row->counts[column] });
		}
	}
	finish(slices, symbols->totals);
}

void pp_slices_free(struct pp_slices *slices)
{
	vec_free(&slices->rows);
}
