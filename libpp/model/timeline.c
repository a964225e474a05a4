#include "libpp/model/timeline.h"

#include "libpp/model/places.h"
#include "libpp/select/explain.h"

struct hit {
	struct op_span time;
	uint32_t image;
	uint32_t symbol;
	uint64_t count;
};

typedef VEC(struct hit) hit_list;

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return op_span_compare(&a->time, &b->time) ?: OP_COMPARE(a->image, b->image) ?: OP_COMPARE(a->symbol, b->symbol);
}

static int compare_functions(const void *left, const void *right)
{
	const struct pp_time_function *a = left, *b = right;

	return OP_COMPARE(b->samples, a->samples) ?: strcmp(a->name, b->name);
}

static void list_hits(const struct db_data *data, const struct pp_places *places, hit_list *hits)
{
	for (uint32_t image = 0; image < data->images.count; image++) {
		vec_each(count, &data->images.items[image].counts) {
			struct op_span time = data->contexts.items[count->context].time;

			if (time.until_ms)
				vec_push(hits, (struct hit){ time, image,
							     pp_resolved_place(
								     &places->images.items[image],
								     count->offset)
								     ->symbol,
							     count->count });
		}
	}
	vec_sort(hits, compare_hits);
}

/* `shown` has a name for each symbol of the image, once it has been needed. */
static const char *name_of(struct pp_profile *profile, const struct pp_naming *naming,
			   const struct pp_resolved *resolved, const struct hit *hit,
			   const char ***shown)
{
	const char *mangled = resolved->symbols.items[hit->symbol].name;

	if (!*shown)
		*shown = XCNEWVEC(const char *, resolved->symbols.count);
	if (!(*shown)[hit->symbol])
		(*shown)[hit->symbol] = mangled ? pp_shown_name(profile, naming, mangled)
						: profile->images.items[hit->image].short_name;
	return (*shown)[hit->symbol];
}

static void add_rows(struct pp_timeline *timeline, struct pp_profile *profile,
		     const struct pp_naming *naming, const struct pp_places *places,
		     const hit_list *hits)
{
	OP_AUTO_FREE const char ***shown = XCNEWVEC(const char **, places->images.count);

	vec_each(hit, hits) {
		if (hit == hits->items || op_span_compare(&hit->time, &hit[-1].time))
			vec_push(&timeline->rows, (struct pp_time_row){ hit->time });

		struct pp_time_row *row = &timeline->rows.items[timeline->rows.count - 1];

		if (hit == hits->items || compare_hits(hit, hit - 1))
			vec_push(&row->functions,
				 (struct pp_time_function){
					 hit->image,
					 name_of(profile, naming, &places->images.items[hit->image],
						 hit, &shown[hit->image]) });
		row->functions.items[row->functions.count - 1].samples += hit->count;
		row->samples += hit->count;
		timeline->total += hit->count;
	}
	for (size_t i = 0; i < places->images.count; i++)
		free(shown[i]);
}

bool pp_timeline_build(struct pp_timeline *timeline, struct pp_profile *profile,
		       const struct pp_naming *naming, struct op_error *err)
{
	OP_CLEANUP(pp_places_free) struct pp_places places = { 0 };
	hit_list hits = { 0 };

	timeline->profile = profile;
	if (pp_column_count(profile) > 1)
		return op_fail(
			err, "--by takes one event at a time; choose with event:NAME and count:N");
	pp_places_build(&places, profile, naming);
	list_hits(&profile->selection.data, &places, &hits);
	add_rows(timeline, profile, naming, &places, &hits);
	vec_free(&hits);
	vec_each(row, &timeline->rows)
		vec_sort(&row->functions, compare_functions);
	return timeline->rows.count || op_fail(err, PP_NO_TIMELINE);
}

void pp_timeline_free(struct pp_timeline *timeline)
{
	vec_each(row, &timeline->rows)
		vec_free(&row->functions);
	vec_free(&timeline->rows);
}
