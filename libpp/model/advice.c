#include "libpp/model/advice.h"

#define WORTH_A_WORD_PERCENT 10

static const char *cure_for(const struct db_image_key *key)
{
	if (key->classic_time)
		return NULL;
	if (key->kind == DB_IMAGE_ANON)
		return "for JIT code, have the runtime write /tmp/perf-PID.map: node "
		       "--perf-basic-prof, or java -XX:+UnlockDiagnosticVMOptions "
		       "-XX:+DumpPerfMapAtExit";
	if (key->kind == DB_IMAGE_FILE && key->id.size)
		return "install its debug package (-dbgsym), set DEBUGINFOD_URLS, or point -p at "
		       "an unstripped copy";
	return NULL;
}

/* A JIT has many regions, which count as one. */
void pp_advise_on_names(const struct pp_profile *profile, const uint64_t *nameless, uint64_t total,
			const struct op_notifier *notifier)
{
	const struct db_data *data = &profile->selection.data;
	uint64_t anonymous = 0;

	for (size_t id = 0; id < data->images.count; id++)
		anonymous += data->images.items[id].key.kind == DB_IMAGE_ANON ? nameless[id] : 0;
	for (size_t id = 0; id < data->images.count; id++) {
		const struct db_image_key *key = &data->images.items[id].key;
		bool is_anonymous = key->kind == DB_IMAGE_ANON;
		double share = pp_percent(is_anonymous ? anonymous : nameless[id], total);

		if (share >= WORTH_A_WORD_PERCENT && cure_for(key))
			op_notify(notifier, "%.0f%% of the samples have no names, in %s; %s", share,
				  is_anonymous ? "anonymous memory" : key->name, cure_for(key));
		anonymous = is_anonymous ? 0 : anonymous;
	}
}
