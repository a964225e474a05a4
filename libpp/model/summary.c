#include "libpp/model/summary.h"

struct order {
	const struct pp_profile *profile;
	uint32_t first_on_ties;
	bool reverse;
};

/* An application's row begins with an image row, so this serves both. */
static int compare_rows(const void *left, const void *right, void *context)
{
	const struct pp_image_row *a = left, *b = right;
	const struct order *order = context;
	const struct pp_image *images = order->profile->images.items;
	int by_count = pp_counts_compare(order->profile, b->counts, a->counts);

	return (order->reverse ? -by_count : by_count) ?:
	       OP_COMPARE(b->image == order->first_on_ties, a->image == order->first_on_ties) ?: OP_COMPARE(*images[a->image].name == '/', *images[b->image].name == '/') ?: strcmp(images[a->image].name, images[b->image].name);
}

/* Images are visited one after the other, so this one's row is the last, if it has one. */
static uint64_t *counts_of(struct pp_application_row *row, uint32_t image,
			   struct pp_profile *profile)
{
	size_t count = row->binaries.count;

	if (count && row->binaries.items[count - 1].image == image)
		return row->binaries.items[count - 1].counts;
	return vec_push(&row->binaries, (struct pp_image_row){ image, pp_counts_new(profile) })
		->counts;
}

void pp_summary_build(struct pp_summary *summary, struct pp_profile *profile, bool reverse)
{
	const struct pp_selection *selection = &profile->selection;
	size_t image_count = selection->data.images.count;
	OP_AUTO_FREE struct pp_application_row *rows =
		XCNEWVEC(struct pp_application_row, image_count);

	*summary = (struct pp_summary){ .totals = pp_counts_new(profile) };
	for (uint32_t image = 0; image < image_count; image++) {
		vec_each(count, &selection->data.images.items[image].counts) {
			uint32_t application = pp_application_of(selection, image, count->context);

			counts_of(&rows[application], image,
				  profile)[selection->columns.of_context[count->context]] +=
				count->count;
		}
	}
	for (uint32_t image = 0; image < image_count; image++) {
		struct pp_application_row *row = &rows[image];
		struct order order = { profile, image, reverse };

		if (!row->binaries.count)
			continue;
		row->total = (struct pp_image_row){ image, pp_counts_new(profile) };
		vec_each(binary, &row->binaries)
			pp_counts_add(profile, row->total.counts, binary->counts);
		pp_counts_add(profile, summary->totals, row->total.counts);
		vec_sort_with(&row->binaries, compare_rows, &order);
		vec_push(&summary->applications, *row);
	}

	struct order order = { profile, OP_NO_ID, reverse };

	vec_sort_with(&summary->applications, compare_rows, &order);
}

void pp_summary_free(struct pp_summary *summary)
{
	vec_each(application, &summary->applications)
		vec_free(&application->binaries);
	vec_free(&summary->applications);
}
