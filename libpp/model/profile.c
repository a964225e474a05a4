#include "libpp/model/profile.h"

#include <inttypes.h>

const char *pp_profile_printable(struct pp_profile *profile, const char *text)
{
	OP_AUTO_FREE char *printable = op_printable(text);

	return op_pool_intern(&profile->pool, printable);
}

static struct pp_image name_image(struct pp_profile *profile, const struct db_image_key *key,
				  bool has_namesake)
{
	OP_AUTO_FREE char *suffix = NULL;

	if (key->kind == DB_IMAGE_ANON)
		suffix = op_format(" (tgid:%u range:%#" PRIx64 "-%#" PRIx64 ")", key->tgid,
				   key->start, key->end);
	else if (has_namesake && key->kind == DB_IMAGE_JIT)
		suffix = op_format(" (tgid:%u)", key->tgid);
	else if (has_namesake && key->classic_time)
		suffix = op_format(" (of time %" PRIu64 ")", key->classic_time - 1);
	else if (has_namesake)
		suffix = op_format(" (build %.8s)",
				   key->id.size ? op_image_id_text(&key->id).hex : "unknown");

	OP_AUTO_FREE char *whole = concat(key->name, suffix, NULL);
	const char *name = pp_profile_printable(profile, whole);

	return (struct pp_image){ name, name[0] == '/' ? lbasename(name) : name, name,
				  key->kind == DB_IMAGE_ANON
					  ? name
					  : pp_profile_printable(profile, key->name) };
}

static int compare_by_name(const void *left, const void *right)
{
	/* Equal names are one string. */
	return OP_COMPARE((uintptr_t)(*(struct db_image *const *)left)->key.name,
			  (uintptr_t)(*(struct db_image *const *)right)->key.name);
}

/* Marks the images with samples whose path other builds with samples have too. */
static void find_namesakes(const struct db_data *data, bool *has_namesake)
{
	VEC(const struct db_image *) sampled = { 0 };

	vec_each(image, &data->images) {
		if (image->counts.count)
			vec_push(&sampled, image);
	}
	vec_sort(&sampled, compare_by_name);
	for (size_t i = 1; i < sampled.count; i++) {
		if (!compare_by_name(&sampled.items[i - 1], &sampled.items[i])) {
			has_namesake[sampled.items[i - 1] - data->images.items] = true;
			has_namesake[sampled.items[i] - data->images.items] = true;
		}
	}
	vec_free(&sampled);
}

void pp_profile_init(struct pp_profile *profile)
{
	const struct db_data *data = &profile->selection.data;
	OP_AUTO_FREE bool *has_namesake = XCNEWVEC(bool, data->images.count);

	profile->memory = objalloc_create();
	if (!profile->memory)
		xmalloc_failed(sizeof(*profile->memory));
	find_namesakes(data, has_namesake);
	for (size_t i = 0; i < data->images.count; i++)
		vec_push(&profile->images,
			 name_image(profile, &data->images.items[i].key, has_namesake[i]));
	for (size_t i = 0; i < profile->selection.archive_of_image.count; i++)
		profile->images.items[i].archive = profile->selection.archive_of_image.items[i];
}

void pp_profile_forget_processes(struct pp_profile *profile)
{
	for (size_t i = 0; i < profile->selection.data.images.count; i++) {
		const struct db_image_key *key = &profile->selection.data.images.items[i].key;
		struct pp_image *image = &profile->images.items[i];

		if (key->kind == DB_IMAGE_ANON || key->kind == DB_IMAGE_JIT)
			image->name = image->short_name = image->found_at = image->path =
				pp_profile_printable(profile, key->name);
	}
}

void pp_profile_free(struct pp_profile *profile)
{
	pp_selection_free(&profile->selection);
	vec_free(&profile->images);
	op_pool_free(&profile->pool);
	if (profile->memory)
		objalloc_free(profile->memory);
	profile->memory = NULL;
}

uint64_t *pp_counts_new(struct pp_profile *profile)
{
	size_t size = pp_column_count(profile) * sizeof(uint64_t);
	uint64_t *counts = _objalloc_alloc(profile->memory, size);

	if (!counts)
		xmalloc_failed(size);
	return memset(counts, 0, size);
}

void pp_counts_add(const struct pp_profile *profile, uint64_t *sum, const uint64_t *counts)
{
	for (size_t i = 0; i < pp_column_count(profile); i++)
		sum[i] += counts[i];
}

uint64_t pp_counts_lead(const struct pp_profile *profile, const uint64_t *counts)
{
	uint64_t sum = counts[0];

	for (size_t i = 1; profile->is_spread && i < pp_column_count(profile); i++)
		sum += counts[i];
	return sum;
}

bool pp_counts_reach(const struct pp_profile *profile, const uint64_t *counts,
		     const uint64_t *totals, double percent)
{
	if (profile->is_spread)
		return pp_percent(pp_counts_lead(profile, counts),
				  pp_counts_lead(profile, totals)) >= percent;
	for (size_t i = 0; i < pp_column_count(profile); i++) {
		if (pp_percent(counts[i], totals[i]) >= percent)
			return true;
	}
	return false;
}
