#include "libpp/model/renaming.h"

/* The program that has more than half of the samples, with its libraries; or OP_NO_ID. */
static uint32_t main_program(const struct db_data *data)
{
	OP_AUTO_FREE uint64_t *samples = XCNEWVEC(uint64_t, data->images.count);
	uint64_t total = 0;

	vec_each(image, &data->images) {
		vec_each(count, &image->counts) {
			samples[data->contexts.items[count->context].application] += count->count;
			total += count->count;
		}
	}
	for (uint32_t id = 0; id < data->images.count; id++) {
		if (samples[id] > total / 2 && data->images.items[id].key.kind == DB_IMAGE_FILE)
			return id;
	}
	return OP_NO_ID;
}

static bool has_samples_in(const struct pp_profile *profile, const char *base_name)
{
	for (size_t i = 0; i < profile->selection.data.images.count; i++) {
		if (profile->selection.data.images.items[i].counts.count &&
		    !strcmp(lbasename(profile->images.items[i].path), base_name))
			return true;
	}
	return false;
}

void pp_pair_programs(struct pp_profile *old_profile, const struct pp_profile *profile,
		      const struct op_notifier *notifier)
{
	uint32_t old_id = main_program(&old_profile->selection.data);
	uint32_t id = main_program(&profile->selection.data);

	if (old_id == OP_NO_ID || id == OP_NO_ID)
		return;

	const char *path = profile->images.items[id].path, *name = lbasename(path);
	const char *old_name = lbasename(old_profile->images.items[old_id].path);

	if (!strcmp(old_name, name) || has_samples_in(profile, old_name) ||
	    has_samples_in(old_profile, name))
		return;
	op_notify(notifier, "taking %s as the new build of %s", name, old_name);
	old_profile->images.items[old_id].path = op_pool_intern(&old_profile->pool, path);
}
