#include "libpp/select/spec.h"

#include <errno.h>
#include <fnmatch.h>

#include "libdb/session/directory.h"
#include "libop/base/file.h"
#include "libop/events/generic.h"

/* Exactly one of the lists is set. */
struct tag {
	const char *prefix;
	op_strings *names;
	pp_image_patterns *patterns;
	pp_numbers *numbers;
};

static bool set_numbers(const struct tag *tag, const op_strings *items, struct op_error *err)
{
	vec_free(tag->numbers);
	if (op_strings_contain(items, "all"))
		return true;
	vec_each(item, items) {
		uint64_t number;

		if (!op_parse_u64(*item, op_skip_prefix(*item, "0x") ? 16 : 10, &number))
			return op_fail(err,
				       "%s%s: give numbers with commas between them, or \"all\"",
				       tag->prefix, *item);
		vec_push(tag->numbers, number);
	}
	return true;
}

/* A tag that is repeated keeps its last list. */
static bool set_tag(const struct tag *tag, const char *list, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_list_split(list, &items);
	if (!items.count)
		return op_fail(err, "\"%s\" needs a value, with no space after the colon",
			       tag->prefix);
	if (tag->numbers)
		return set_numbers(tag, &items, err);
	if (tag->names) {
		op_strings_free(tag->names);
		op_list_split(list, tag->names);
		return true;
	}
	pp_image_patterns_free(tag->patterns);
	vec_each(item, &items)
		pp_image_patterns_add(tag->patterns, *item);
	return true;
}

/* They add up, whether they are listed or the tag is repeated. */
static bool add_archives(struct pp_spec *spec, const char *list, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	if (op_is_directory(list))
		vec_push(&items, xstrdup(list));
	else
		op_list_split(list, &items);
	if (!items.count)
		return op_fail(err,
			       "\"archive:\" needs a directory, with no space after the colon");
	vec_each(item, &items) {
		OP_AUTO_FREE char *real = realpath(*item, NULL);

		if (!real)
			return op_fail(err, "archive:%s: %s; give a directory that oparchive made",
				       *item, strerror(errno));
		if (!op_strings_contain(&spec->archives, real))
			vec_push(&spec->archives, xstrdup(real));
	}
	return true;
}

static bool parse_word(struct pp_spec *spec, const char *word, struct op_error *err)
{
	const struct tag tags[] = {
		{ "session:", .names = &spec->sessions },
		{ "session-exclude:", .names = &spec->excluded_sessions },
		{ "image:", .patterns = &spec->applications },
		{ "lib-image:", .patterns = &spec->binaries },
		{ "image-exclude:", .patterns = &spec->excluded },
		{ "cgroup:", .names = &spec->cgroups },
		{ "event:", .names = &spec->events },
		{ "count:", .numbers = &spec->counts },
		{ "unit-mask:", .numbers = &spec->unit_masks },
		{ "tgid:", .numbers = &spec->tgids },
		{ "tid:", .numbers = &spec->tids },
		{ "cpu:", .numbers = &spec->cpus },
	};
	const char *value;

	for (size_t i = 0; i < ARRAY_SIZE(tags); i++) {
		value = op_skip_prefix(word, tags[i].prefix);
		if (value)
			return set_tag(&tags[i], value, err);
	}
	value = op_skip_prefix(word, "time:");
	spec->has_time |= value != NULL;
	if (value)
		return op_time_range_parse(value, op_unix_ms(), &spec->time, err);
	value = op_skip_prefix(word, "slice:");
	if (value)
		return (op_parse_u64(value, 10, &spec->slice) && spec->slice) ||
		       op_fail(err, "%s: give a number from opstack --list-slices", word);
	value = op_skip_prefix(word, "archive:");
	if (value)
		return add_archives(spec, value, err);
	if (!strcmp(word, "{") || !strcmp(word, "}") || !strcmp(word, "{}"))
		return op_fail(
			err,
			"only opreport -l and opstack take two profiles; leave out the braces");
	pp_image_patterns_add(&spec->either, word);
	return true;
}

bool pp_spec_parse(struct pp_spec *spec, const op_strings *words, struct op_error *err)
{
	for (size_t i = 0; i < words->count; i++) {
		const op_strings earlier = { .items = words->items, .count = i };

		if (op_strings_contain(&earlier, words->items[i]))
			return op_fail(err, "\"%s\" is given twice; give it once", words->items[i]);
		if (!parse_word(spec, words->items[i], err))
			return false;
	}
	return !spec->events.count || op_event_table_load(&spec->event_table, err);
}

void pp_spec_free(struct pp_spec *spec)
{
	op_strings_free(&spec->archives);
	op_strings_free(&spec->sessions);
	op_strings_free(&spec->excluded_sessions);
	pp_image_patterns_free(&spec->either);
	pp_image_patterns_free(&spec->applications);
	pp_image_patterns_free(&spec->binaries);
	pp_image_patterns_free(&spec->excluded);
	op_strings_free(&spec->events);
	op_event_table_free(&spec->event_table);
	op_strings_free(&spec->cgroups);
	vec_free(&spec->counts);
	vec_free(&spec->unit_masks);
	vec_free(&spec->tgids);
	vec_free(&spec->tids);
	vec_free(&spec->cpus);
}

static bool admits_image(const pp_image_patterns *patterns, struct pp_locator *locator,
			 const struct db_image_key *image)
{
	return !patterns->count || pp_image_patterns_match(patterns, locator, image);
}

struct pp_image_verdict pp_spec_judge_image(const struct pp_spec *spec, struct pp_locator *locator,
					    const struct db_image_key *image)
{
	if (spec->excluded.count && pp_image_patterns_match(&spec->excluded, locator, image))
		return (struct pp_image_verdict){ 0 };
	return (struct pp_image_verdict){ admits_image(&spec->either, locator, image),
					  admits_image(&spec->applications, locator, image),
					  admits_image(&spec->binaries, locator, image) };
}

static bool admits_number(const pp_numbers *numbers, uint64_t value)
{
	vec_each(number, numbers) {
		if (*number == value)
			return true;
	}
	return !numbers->count;
}

/* The kernel's generic events go by several names. */
static bool same_event_name(const struct op_event_table *table, const char *typed,
			    const char *recorded)
{
	const struct op_entry *generic = op_generic_find(table, typed);

	return op_same_name(typed, recorded) ||
	       (generic && generic == op_generic_find_any(table, recorded));
}

bool pp_spec_selects_event(const struct pp_spec *spec, const struct op_event *event)
{
	bool named = !spec->events.count;

	vec_each(name, &spec->events)
		named = named || same_event_name(&spec->event_table, *name, event->name) ||
			same_event_name(&spec->event_table, *name, event->replaced_name);
	return named && admits_number(&spec->unit_masks, event->unit_mask) &&
	       (admits_number(&spec->counts, event->count) ||
		(event->replaced_count && admits_number(&spec->counts, event->replaced_count)));
}

static bool admits_id(const pp_numbers *numbers, uint32_t id)
{
	return id == DB_ALL ? !numbers->count : admits_number(numbers, id);
}

/* A pattern takes the cgroups below those that it matches too. */
static bool admits_cgroup(const op_strings *patterns, const char *cgroup)
{
	vec_each(pattern, patterns) {
		OP_AUTO_FREE char *plain =
			op_path_within(op_skip_prefix(*pattern, "/sys/fs/cgroup") ?: *pattern);

		if (*cgroup && (!*plain || !fnmatch(plain, cgroup, FNM_LEADING_DIR | FNM_NOESCAPE)))
			return true;
	}
	return !patterns->count;
}

bool pp_spec_selects_context(const struct pp_spec *spec, const struct db_context *context)
{
	return admits_id(&spec->tgids, context->tgid) && admits_id(&spec->tids, context->tid) &&
	       admits_id(&spec->cpus, context->cpu) &&
	       admits_cgroup(&spec->cgroups, context->cgroup);
}

bool pp_spec_sessions(const struct pp_spec *spec, op_strings *names, struct op_error *err)
{
	for (size_t i = 0; i < OP_MAX(spec->sessions.count, 1); i++) {
		const char *name = spec->sessions.count ? spec->sessions.items[i] : DB_CURRENT;

		if (!op_strings_contain(&spec->excluded_sessions, name) &&
		    !op_strings_contain(names, name))
			vec_push(names, xstrdup(name));
	}
	return names->count ||
	       op_fail(err, "session-exclude: leaves no session; name another with session:");
}
