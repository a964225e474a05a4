#include "libpp/select/explain.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>

#include "libdb/session/directory.h"
#include "libdb/session/reader.h"
#include "libop/base/clock.h"
#include "libop/base/file.h"

/* The sessions beside `path`, or "". */
static char *list_siblings(const char *path)
{
	OP_AUTO_FREE char *pattern = op_format("%.*s*", (int)(lbasename(path) - path), path);
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	glob_t found;

	glob(pattern, GLOB_NOESCAPE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (op_is_directory(found.gl_pathv[i]))
			vec_push(&names, xstrdup(lbasename(found.gl_pathv[i])));
	}
	globfree(&found);
	return op_strings_join(&names, ", ");
}

void pp_explain_unreadable(const char *path, struct op_error *err)
{
	OP_AUTO_FREE char *siblings = list_siblings(path);

	if (err->errnum == EACCES)
		op_error_set(err,
			     "%s: no permission to read it; a system-wide profile is private to "
			     "root, so use sudo",
			     path);
	else if (err->errnum != ENOENT)
		return;
	else if (op_is_directory(path))
		op_error_set(err,
			     "%s has no manifest, so it is empty or not a session of ours; record "
			     "again with operf or opcontrol",
			     path);
	else if (*siblings)
		op_error_set(err, "%s: no such session; choose from %s with session:NAME", path,
			     siblings);
	else
		op_error_set(err,
			     "%s: no such session; record one with operf COMMAND, or say where it "
			     "is with --session-dir",
			     path);
}

struct db_run pp_runs_sum(const struct db_data *data)
{
	struct db_run sum = { .finished = true,
			      .start_unix_ns =
				      data->runs.count ? data->runs.items[0].start_unix_ns : 0 };

	vec_each(run, &data->runs) {
		sum.samples += run->samples;
		sum.stacks += run->stacks;
		sum.complete_stacks += run->complete_stacks;
		sum.duration_ns += run->duration_ns;
		sum.finished &= run->finished;
		sum.covered = op_span_union(sum.covered, run->covered);
		for (size_t i = 0; i < DB_LOSS_COUNT; i++)
			sum.lost[i] += run->lost[i];
	}
	return sum;
}

void pp_explain_runs(const struct db_data *data, const struct op_notifier *notifier)
{
	OP_CLEANUP(op_strings_free) op_strings sentences = { 0 };
	struct db_run sum = pp_runs_sum(data);

	vec_each(run, &data->runs) {
		vec_each(note, &run->notes) {
			if (!op_strings_contain(&sentences, *note))
				vec_push(&sentences, xstrdup(*note));
		}
	}
	if (!sum.finished)
		vec_push(&sentences, op_format("the recording is still going on, or was cut off; "
					       "this is its first %.1f s",
					       op_seconds(sum.duration_ns)));
	db_run_describe_losses(&sum, &sentences);
	vec_each(sentence, &sentences)
		op_notify(notifier, "warning: %s", *sentence);
}

static char *describe_recording(const struct db_data *data)
{
	OP_CLEANUP(op_strings_free) op_strings events = { 0 };
	struct db_run sum = pp_runs_sum(data);

	vec_each(event, &data->events)
		vec_push(&events, op_format("%s:%" PRIu64, event->name, event->count));

	OP_AUTO_FREE char *list = op_strings_join(&events, ", ");

	return op_format("%" PRIu64 " sample%s of %s in %.3f s", sum.samples,
			 op_plural(sum.samples), list, op_seconds(sum.duration_ns));
}

static const char *missing_separation(const struct db_data *data, const struct pp_spec *spec)
{
	bool threads = false, cpus = false, cgroups = false;

	vec_each(context, &data->contexts) {
		threads |= context->tid != DB_ALL;
		cpus |= context->cpu != DB_ALL;
		cgroups |= *context->cgroup != 0;
	}
	if (data->contexts.count && !cgroups && spec->cgroups.count)
		return "cgroup";
	if (data->contexts.count && !threads && (spec->tgids.count || spec->tids.count))
		return "thread";
	return data->contexts.count && !cpus && spec->cpus.count ? "cpu" : NULL;
}

static const char *cure_for_no_match(const struct pp_spec *spec)
{
	vec_each(word, &spec->either) {
		if (!strcmp(word->glob, DB_PREVIOUS) || !strcmp(word->glob, DB_CURRENT))
			return "a bare word names an image, so write session:NAME";
	}
	return spec->cgroups.count ? "opreport --by cgroup lists its cgroups"
				   : "a plain opreport lists its images";
}

void pp_explain_nothing(const struct db_data *data, const struct pp_spec *spec, bool had_counts,
			struct op_error *err)
{
	OP_AUTO_FREE char *recording = describe_recording(data);
	const char *separation = missing_separation(data, spec);
	bool has_event = false;

	vec_each(event, &data->events)
		has_event |= pp_spec_selects_event(spec, event);
	if (!has_event && data->events.count)
		op_error_set(err,
			     "no such event was recorded: the session has %s; select one of those",
			     recording);
	else if (!had_counts)
		op_error_set(err,
			     "the session is empty: it has %s; profile for longer, or sample more "
			     "often (-F, or a lower count)",
			     recording);
	else if (separation)
		op_error_set(err,
			     "the session is not separated by %s; record with operf --separate-%s "
			     "or opcontrol --separate=%s",
			     separation, separation, separation);
	else
		op_error_set(err,
			     "no samples match the profile specification, of the session's %s; %s",
			     recording, cure_for_no_match(spec));
}

/* Over all runs, by their length. */
static double missed_share(const struct db_data *data, const struct op_event *event)
{
	double missed = 0, whole = 0;

	vec_each(run, &data->runs) {
		whole += (double)run->duration_ns;
		vec_each(sharing, &run->sharings) {
			if (!strcmp(sharing->name, event->name) && sharing->count == event->count &&
			    sharing->unit_mask == event->unit_mask)
				missed += (double)run->duration_ns * (double)sharing->missed_ppm /
					  DB_PPM;
		}
	}
	return missed > 0 ? OP_MIN(missed / whole, 0.999) : 0;
}

void pp_explain_sharing(struct db_data *data, const struct pp_spec *spec,
			const struct op_notifier *notifier)
{
	vec_each(event, &data->events) {
		event->missed_share = missed_share(data, event);
		if (event->missed_share > 0 && pp_spec_selects_event(spec, event))
			op_notify(notifier,
				  "warning: %s:%" PRIu64
				  " had a counter for only %.0f%% of the time; its samples are as "
				  "taken, and --metrics, --compare and pprof scale them up",
				  event->name, event->count, 100 * (1 - event->missed_share));
	}
}

void pp_explain_no_time(const char *path, struct op_error *err)
{
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	db_slices slices = { 0 };

	db_session_list_slices(path, &slices, err);
	/* An open slice, and those of an archive, have no files. */
	if (!slices.count)
		db_session_read(path, NULL, &data, NULL, err);

	struct op_span covered = pp_runs_sum(&data).covered;

	vec_each(slice, &slices)
		covered = op_span_union(covered, slice->span);
	vec_free(&slices);
	if (covered.until_ms)
		op_error_set(err, "no slice is of that time; the session has %s",
			     op_span_text(covered).text);
	else
		op_error_set(err, PP_NO_TIMELINE);
}
