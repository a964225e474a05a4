#include "libop/settings/daemonrc.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libiberty/safe-ctype.h>
#include <stdio.h>

#include "libop/base/file.h"
#include "libop/events/resolve.h"

#define MAX_FILE_BYTES ((size_t)1 << 20)
#define EVENT_KEY "CHOSEN_EVENTS_"

void op_daemonrc_free(struct op_daemonrc *settings)
{
	free(settings->session_dir);
	free(settings->vmlinux);
	free(settings->cgroup);
	free(settings->group);
	vec_free(&settings->events);
	op_strings_free(&settings->images);
	op_strings_free(&settings->foreign_lines);
	*settings = (struct op_daemonrc){ 0 };
}

/* Any file name can be saved: what a line could not hold is written as \xNN. */
static void put_text(FILE *file, const char *text)
{
	for (; *text; text++) {
		if (ISCNTRL(*text) || strchr(" #\\\"',", *text))
			fprintf(file, "\\x%02x", (unsigned char)*text);
		else
			fputc(*text, file);
	}
}

static char *take_text(const char *value)
{
	char *text = xstrdup(value), *out = text;

	for (const char *in = value; *in; in++) {
		if (op_skip_prefix(in, "\\x") && ISXDIGIT(in[2]) && ISXDIGIT(in[3])) {
			*out++ = (char)strtoul((char[]){ in[2], in[3], 0 }, NULL, 16);
			in += 3;
		} else {
			*out++ = *in;
		}
	}
	*out = '\0';
	return text;
}

static bool set_text(char **text, const char *value)
{
	free(*text);
	*text = *value ? take_text(value) : NULL;
	return true;
}

static bool set_path(char **path, const char *value, struct op_error *err)
{
	if (*value == '~' || *value == '$')
		return op_fail(err, "no shell expands \"%.60s\" here; write the path out", value);
	return set_text(path, value);
}

static bool set_images(op_strings *images, const char *value)
{
	OP_CLEANUP(op_strings_free) op_strings items = { 0 };

	op_strings_free(images);
	op_list_split(value, &items);
	vec_each(item, &items)
		vec_push(images, take_text(*item));
	return true;
}

static bool add_event(op_event_specs *events, const char *value, struct op_error *err)
{
	struct op_event_spec spec;

	if (events->count == OP_MAX_EVENTS)
		return op_fail(err, "too many events: at most %d can be sampled at once",
			       OP_MAX_EVENTS);
	if (!op_event_spec_parse(value, &spec, err))
		return false;
	vec_push(events, spec);
	return true;
}

/* Exactly one of number and flag is set. */
struct numeric_key {
	const char *name;
	uint64_t limit;
	uint64_t *number;
	bool *flag;
};

static bool set_numeric(const struct numeric_key *key, const char *value, struct op_error *err)
{
	uint64_t number = 0;

	if (*value && !op_setting_number(key->name, value, key->limit, &number, err))
		return false;
	if (key->flag)
		*key->flag = number;
	if (key->number)
		*key->number = number;
	return true;
}

static bool set_key(struct op_daemonrc *settings, const char *key, const char *value,
		    struct op_error *err)
{
	const struct numeric_key numeric[] = {
		{ "SEPARATE_LIB", 1, .flag = &settings->separation.library },
		{ "SEPARATE_KERNEL", 1, .flag = &settings->separation.kernel },
		{ "SEPARATE_THREAD", 1, .flag = &settings->separation.thread },
		{ "SEPARATE_CPU", 1, .flag = &settings->separation.cpu },
		{ "SEPARATE_CGROUP", 1, .flag = &settings->separation.cgroup },
		{ "BUF_SIZE", OP_MAX_BUFFER_SIZE, &settings->buffers.total_words },
		{ "BUF_WATERSHED", OP_MAX_BUFFER_SIZE, &settings->buffers.watershed_words },
		{ "CPU_BUF_SIZE", OP_MAX_BUFFER_SIZE, &settings->buffers.cpu_samples },
		{ "CALLGRAPH", OP_MAX_STACK_DEPTH, &settings->stacks.depth },
		{ "STACK_SIZE", OP_MAX_STACK_BYTES, &settings->stacks.copy_bytes },
		{ "FREQUENCY", OP_MAX_HZ, &settings->frequency },
	};

	for (size_t i = 0; i < ARRAY_SIZE(numeric); i++) {
		if (!strcasecmp(key, numeric[i].name))
			return set_numeric(&numeric[i], value, err);
	}
	if (!strncasecmp(key, EVENT_KEY, strlen(EVENT_KEY)))
		return !*value || add_event(&settings->events, value, err);
	if (!strcasecmp(key, "SESSION_DIR"))
		return set_path(&settings->session_dir, value, err);
	if (!strcasecmp(key, "CGROUP"))
		return set_text(&settings->cgroup, value);
	if (!strcasecmp(key, "GROUP"))
		return set_text(&settings->group, value);
	if (!strcasecmp(key, "VMLINUX"))
		return set_path(&settings->vmlinux,
				strcasecmp(value, OP_NO_VMLINUX) != 0 ? value : OP_NO_VMLINUX, err);
	if (!strcasecmp(key, "IMAGE_FILTER"))
		return set_images(&settings->images, value);
	if (!strcasecmp(key, "UNWIND"))
		return op_stack_settings_parse(
			(const char *[]){ NULL, *value ? value : NULL, NULL }, &settings->stacks,
			err);
	/* Here a plain number is seconds. */
	if (op_same_name(key, "KEEP") && op_parse_u64(value, 10, &settings->timeline.keep_seconds))
		return settings->timeline.keep_seconds <= UINT64_C(1) << 40 ||
		       op_fail(err, "%s seconds is too long; give 0 for ever", value);
	if (op_names_contain("TIMELINE,KEEP,MAX_SIZE", key))
		return !*value ||
		       op_timeline_parse(
			       (const char *[]){ op_same_name(key, "TIMELINE") ? value : NULL,
						 op_same_name(key, "KEEP") ? value : NULL,
						 op_same_name(key, "MAX_SIZE") ? value : NULL },
			       &settings->timeline, err);
	if (!strcasecmp(key, "SOURCE"))
		return !*value || op_source_parse(value, &settings->source, err);
	if (!strcasecmp(key, "KERNEL_RANGE"))
		return !*value || op_kernel_range_parse(value, &settings->kernel_range, err);
	/* These two follow from the rest. */
	if (strcasecmp(key, "NR_CHOSEN") != 0 && strcasecmp(key, "XENIMAGE") != 0)
		vec_push(&settings->foreign_lines, concat(key, "=", value, NULL));
	return true;
}

/* The file looks like shell, so people write comments and quotes in it. */
static char *bare_value(char *value)
{
	char *start = value + strspn(value, " \t");
	char *closing = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;

	for (char *mark = closing ?: value; (mark = strchr(mark, '#')); mark++) {
		if (mark > value && ISSPACE(mark[-1])) {
			*mark = '\0';
			break;
		}
	}
	value = op_trim(value);

	size_t length = strlen(value);

	if (length < 2 || !strchr("\"'", *value) || value[length - 1] != *value)
		return value;
	value[length - 1] = '\0';
	return value + 1;
}

static bool parse_line(struct op_daemonrc *settings, char *line, struct op_error *err)
{
	line = op_trim(line);
	if (!*line || *line == '#')
		return true;

	const char *key = op_trim(strsep(&line, "="));

	if (!line || !*key || strpbrk(key, " \t"))
		return op_fail(err, "\"%.60s\" is not KEY=value; mend or delete the line", key);
	return set_key(settings, key, bare_value(line), err);
}

bool op_daemonrc_parse(struct op_daemonrc *settings, char *text, const char *path,
		       struct op_error *err)
{
	const char *separators = strchr(text, '\n') ? "\n" : "\r";
	char *rest = text + (op_skip_prefix(text, OP_UTF8_MARK) ? strlen(OP_UTF8_MARK) : 0);

	for (size_t number = 1; rest; number++) {
		if (!parse_line(settings, strsep(&rest, separators), err))
			return op_fail(err, "%s, line %zu: %s", path, number, err->text);
	}
	settings->separation.library |= settings->separation.kernel;
	return true;
}

bool op_daemonrc_read(struct op_daemonrc *settings, const char *path, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };

	if (!op_read_file(AT_FDCWD, path, MAX_FILE_BYTES, &text))
		return errno == ENOENT ||
		       op_fail_errno(err, "cannot read the settings in %s", path);
	if (memchr(text.items, 0, text.count))
		return op_fail(err,
			       "%s holds NUL bytes, as UTF-16 does; save it as UTF-8, or delete it",
			       path);
	return op_daemonrc_parse(settings, (char *)text.items, path, err);
}

static void put_text_key(FILE *file, const char *key, const char *text)
{
	fprintf(file, "%s=", key);
	put_text(file, text ?: "");
	fputc('\n', file);
}

static void put_if_set(FILE *file, const char *key, uint64_t number)
{
	if (number)
		fprintf(file, "%s=%" PRIu64 "\n", key, number);
}

static void put_settings(FILE *file, const struct op_daemonrc *settings)
{
	const struct op_separation *separation = &settings->separation;

	put_text_key(file, "SESSION_DIR", op_daemonrc_session_dir(settings));
	for (size_t i = 0; i < settings->events.count; i++) {
		OP_AUTO_FREE char *spec = op_event_spec_format(&settings->events.items[i]);

		fprintf(file, EVENT_KEY "%zu=%s\n", i, spec);
	}
	fprintf(file, "NR_CHOSEN=%zu\n", settings->events.count);
	fprintf(file, "SEPARATE_LIB=%d\nSEPARATE_KERNEL=%d\nSEPARATE_THREAD=%d\nSEPARATE_CPU=%d\n",
		separation->library, separation->kernel, separation->thread, separation->cpu);
	put_text_key(file, "VMLINUX", settings->vmlinux);
	fputs("IMAGE_FILTER=", file);
	vec_each(image, &settings->images) {
		fputs(image == settings->images.items ? "" : ",", file);
		put_text(file, *image);
	}
	fputc('\n', file);
	put_if_set(file, "BUF_SIZE", settings->buffers.total_words);
	put_if_set(file, "BUF_WATERSHED", settings->buffers.watershed_words);
	fprintf(file, "CPU_BUF_SIZE=%" PRIu64 "\nCALLGRAPH=%" PRIu64 "\n",
		settings->buffers.cpu_samples, settings->stacks.depth);
	if (settings->kernel_range.end)
		fprintf(file, "KERNEL_RANGE=%" PRIx64 ",%" PRIx64 "\n",
			settings->kernel_range.start, settings->kernel_range.end);
	fputs("XENIMAGE=none\n", file);
	put_if_set(file, "FREQUENCY", settings->frequency);
	put_if_set(file, "STACK_SIZE", settings->stacks.copy_bytes);
	if (settings->stacks.unwind)
		put_text_key(file, "UNWIND", op_unwind_name(settings->stacks.unwind));
	put_if_set(file, "TIMELINE", settings->timeline.slice_seconds);
	put_if_set(file, "KEEP", settings->timeline.keep_seconds);
	put_if_set(file, "MAX_SIZE", settings->timeline.max_bytes);
	put_if_set(file, "SEPARATE_CGROUP", separation->cgroup);
	if (settings->cgroup)
		put_text_key(file, "CGROUP", settings->cgroup);
	if (settings->group)
		put_text_key(file, "GROUP", settings->group);
	if (settings->source)
		put_text_key(file, "SOURCE", op_source_name(settings->source));
	vec_each(line, &settings->foreign_lines)
		fprintf(file, "%s\n", *line);
}

bool op_daemonrc_write(const struct op_daemonrc *settings, const char *path, struct op_error *err)
{
	OP_AUTO_FREE char *partial = concat(path, ".partial", NULL);
	FILE *file = fopen(partial, "we");

	if (!file)
		return op_fail_errno(err, "cannot save the settings in %s", path);
	put_settings(file, settings);

	bool written = !fchmod(fileno(file), 0644) && !ferror(file);

	if (!fclose(file) && written && !rename(partial, path))
		return true;
	op_error_set_errno(err, "cannot save the settings in %s", path);
	unlink(partial);
	return false;
}
