#include "libop/settings/recording.h"

#include <errno.h>
#include <grp.h>
#include <inttypes.h>
#include <libiberty/safe-ctype.h>

#include "libop/base/text.h"

static const char *const source_names[] = { "auto", "driver", "perf", "ptrace" };

bool op_source_parse(const char *name, enum op_source_kind *kind, struct op_error *err)
{
	for (*kind = 0; *kind < ARRAY_SIZE(source_names); (*kind)++) {
		if (!strcasecmp(name, source_names[*kind]))
			return true;
	}
	return op_fail(err, "source \"%s\" is unknown; choose from auto, driver, perf and ptrace",
		       name);
}

const char *op_source_name(enum op_source_kind kind)
{
	return source_names[kind];
}

static bool separate_by(const char *word, struct op_separation *separation)
{
	if (!strcasecmp(word, "none"))
		*separation = (struct op_separation){ 0 };
	else if (!strcasecmp(word, "all"))
		*separation = (struct op_separation){ true, true, true, true, separation->cgroup };
	else if (!strcasecmp(word, "lib") || !strcasecmp(word, "library"))
		separation->library = true;
	else if (!strcasecmp(word, "kernel"))
		separation->kernel = separation->library = true;
	else if (!strcasecmp(word, "thread"))
		separation->thread = true;
	else if (!strcasecmp(word, "cpu"))
		separation->cpu = true;
	else if (!strcasecmp(word, "cgroup"))
		separation->cgroup = true;
	else
		return false;
	return true;
}

bool op_separation_parse(const char *list, struct op_separation *separation, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings words = { 0 };

	*separation = (struct op_separation){ 0 };
	op_list_split(list, &words);
	vec_each(word, &words) {
		if (!separate_by(*word, separation))
			return op_fail(err,
				       "cannot separate by \"%s\"; choose from none, lib, kernel, "
				       "thread, cpu, cgroup and all",
				       *word);
	}
	return true;
}

bool op_kernel_range_parse(const char *text, struct op_kernel_range *range, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings ends = { 0 };

	op_list_split(text, &ends);
	if (ends.count != 2 || !op_parse_u64(ends.items[0], 16, &range->start) ||
	    !op_parse_u64(ends.items[1], 16, &range->end) || range->start >= range->end)
		return op_fail(
			err,
			"kernel range \"%s\": give START,END in hex, the addresses of _stext "
			"and _etext in " OP_KALLSYMS,
			text);
	return true;
}

char *op_vmlinux_path(const char *path, struct op_error *err)
{
	char *real = realpath(path, NULL);

	if (!real)
		op_error_set(
			err,
			"--vmlinux %s: %s; without the option, kernel names come from " OP_KALLSYMS,
			path, strerror(errno));
	return real;
}

bool op_buffer_sizes_parse(const char *const texts[3], struct op_buffer_sizes *sizes,
			   struct op_error *err)
{
	static const char *const options[] = { "--buffer-size", "--buffer-watershed",
					       "--cpu-buffer-size" };
	uint64_t *values[] = { &sizes->total_words, &sizes->watershed_words, &sizes->cpu_samples };

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		if (texts[i] &&
		    !op_setting_number(options[i], texts[i], OP_MAX_BUFFER_SIZE, values[i], err))
			return false;
	}

	uint64_t total = sizes->total_words ?: OP_DEFAULT_BUFFER_WORDS;

	if (sizes->watershed_words >= total)
		return op_fail(err,
			       "the buffer watershed, %" PRIu64
			       ", must be below the buffer size, %" PRIu64
			       "; a quarter to a half of it works well",
			       sizes->watershed_words, total);
	return true;
}

bool op_setting_number(const char *what, const char *text, uint64_t limit, uint64_t *value,
		       struct op_error *err)
{
	if (!op_parse_u64(text, 10, value) || *value > limit)
		return op_fail(err, "%s \"%s\": give a whole number from 0 to %" PRIu64, what, text,
			       limit);
	return true;
}

static const char *const unwind_names[] = { "auto", "fp", "cfi" };

const char *op_unwind_name(enum op_unwind unwind)
{
	return unwind_names[unwind];
}

static bool parse_unwind(const char *name, enum op_unwind *unwind, struct op_error *err)
{
	for (*unwind = 0; *unwind < ARRAY_SIZE(unwind_names); (*unwind)++) {
		if (!strcasecmp(name, unwind_names[*unwind]))
			return true;
	}
	return op_fail(err, "--unwind \"%s\": choose from auto, fp and cfi", name);
}

static bool parse_stack_size(const char *text, uint64_t *bytes, struct op_error *err)
{
	return (op_parse_size(text, bytes) && *bytes <= OP_MAX_STACK_BYTES) ||
	       op_fail(err, "--stack-size \"%s\": give bytes, such as 16384 or 16K, up to 1M",
		       text);
}

bool op_stack_settings_parse(const char *const texts[3], struct op_stack_settings *settings,
			     struct op_error *err)
{
	return (!texts[0] || op_setting_number("--callgraph", texts[0], OP_MAX_STACK_DEPTH,
					       &settings->depth, err)) &&
	       (!texts[1] || parse_unwind(texts[1], &settings->unwind, err)) &&
	       (!texts[2] || parse_stack_size(texts[2], &settings->copy_bytes, err));
}

bool op_group_parse(const char *name, gid_t *group, struct op_error *err)
{
	uint64_t number;

	if (op_parse_u64(name, 10, &number) && number < UINT32_MAX) {
		*group = (gid_t)number;
		return true;
	}

	const struct group *entry = getgrnam(name);

	*group = entry ? entry->gr_gid : 0;
	return entry ||
	       op_fail(err, "--group \"%s\": there is no such group; getent group lists them",
		       name);
}
