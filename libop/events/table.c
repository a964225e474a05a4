#include "libop/events/table.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libiberty/safe-ctype.h>

#include "libop/base/file.h"
#include "libop/base/process.h"
#include "libop/events/event.h"

#define MAX_FILE_BYTES ((size_t)4 << 20)
#define BLANKS " \t"

/* Global, as the compiler takes it to be: MIPS reaches a local symbol in another way. */
__asm__(".globl builtin_events\n.hidden builtin_events\n"
	".pushsection .rodata\nbuiltin_events: .incbin \"builtin-events\"\n.byte 0\n.popsection");
extern const char builtin_events[] __attribute__((visibility("hidden")));

/* The first `required` keys must be there. */
static const struct {
	const char *name;
	const char *keys[OP_ENTRY_MAX_KEYS];
	size_t required;
} kinds[] = {
	[OP_ENTRY_EVENT] = { "event", { "config", "type", "set", "min", "count", "also" }, 1 },
	[OP_ENTRY_ALIAS] = { "alias", { "event", "mask" }, 1 },
	[OP_ENTRY_CPU] = { "cpu", { "sets", "libpfm", "machine" } },
	[OP_ENTRY_PRESET] = { "preset", { "needs", "wants" }, 1 },
	[OP_ENTRY_METRIC] = { "metric", { "of", "per", "times" }, 2 },
	[OP_ENTRY_READING] = { "reading", { "when" }, 1 },
};

static int key_position(enum op_entry_kind kind, const char *key)
{
	for (int i = 0; i < OP_ENTRY_MAX_KEYS && kinds[kind].keys[i]; i++) {
		if (!strcasecmp(kinds[kind].keys[i], key))
			return i;
	}
	return -1;
}

const char *op_entry_value(const struct op_entry *entry, const char *key)
{
	int position = key_position(entry->kind, key);

	return position < 0 ? "" : entry->values[position] ?: "";
}

uint64_t op_entry_number(const struct op_entry *entry, const char *key, uint64_t otherwise)
{
	uint64_t number;

	return op_parse_u64(op_entry_value(entry, key), 0, &number) ? number : otherwise;
}

static bool is_condition(const char *text)
{
	const char *sign = strpbrk(text, "<>");
	char *end;

	if (!sign || sign == text)
		return false;
	strtod(sign + 1, &end);
	return end != sign + 1 && (!*end || (*end == ',' && is_condition(end + 1)));
}

static bool take_field(struct op_entry *entry, char *word, struct op_error *err)
{
	const char *key = strsep(&word, "=");
	int position = key_position(entry->kind, key);
	uint64_t number;

	if (!word || position < 0)
		return op_fail(err,
			       "\"%.60s\" is no KEY=VALUE of \"%s\"; a description follows \" : \"",
			       key, kinds[entry->kind].name);
	if (op_names_contain("config,min,count,mask,times", key) &&
	    !(op_parse_u64(word, 0, &number) && number <= INT64_MAX))
		return op_fail(err, "%s=%.60s: give a whole number", key, word);
	if (op_same_name(key, "type") && !op_names_contain("hardware,software,cache,raw", word))
		return op_fail(err, "type=%.60s: choose from hardware, software, cache and raw",
			       word);
	if (op_same_name(key, "when") && !is_condition(word))
		return op_fail(err, "when=%.60s: write conditions like IPC<1,cache/KI>5", word);
	entry->values[position] = word;
	return true;
}

static bool parse_line(struct op_event_table *table, char *line, struct op_error *err)
{
	char *text = line, *rest;
	const char *kind = strtok_r(strsep(&text, ":"), BLANKS, &rest) ?: "";
	struct op_entry entry = { 0, strtok_r(NULL, BLANKS, &rest), text ? op_trim(text) : "" };

	while (strcasecmp(kind, kinds[entry.kind].name) != 0) {
		if (++entry.kind == ARRAY_SIZE(kinds))
			return op_fail(err,
				       "\"%.60s\" is none of event, alias, cpu, preset, metric and "
				       "reading",
				       kind);
	}
	for (char *word; (word = strtok_r(NULL, BLANKS, &rest));) {
		if (!take_field(&entry, word, err))
			return false;
	}
	if (!entry.name)
		return op_fail(err, "the %s has no name", kind);
	for (size_t i = 0; i < kinds[entry.kind].required; i++) {
		if (!entry.values[i])
			return op_fail(err, "%s needs %s=", entry.name, kinds[entry.kind].keys[i]);
	}
	vec_push(&table->entries, entry);
	return true;
}

bool op_event_table_parse(struct op_event_table *table, const char *text, const char *path,
			  struct op_error *err)
{
	char *rest = *vec_push(&table->texts, xstrdup(op_skip_prefix(text, OP_UTF8_MARK) ?: text));
	const char *separators = strchr(rest, '\n') ? "\n" : "\r";

	for (size_t number = 1; rest; number++) {
		char *line = op_trim(strsep(&rest, separators));

		if (*line && *line != '#' && !parse_line(table, line, err))
			return op_fail(err, "%s, line %zu: %s", path, number, err->text);
	}
	return true;
}

static bool load_file(struct op_event_table *table, const char *path, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes text = { 0 };

	if (!op_read_file(AT_FDCWD, path, MAX_FILE_BYTES, &text))
		return op_fail_errno(err, "cannot read %s", path);
	if (memchr(text.items, 0, text.count))
		return op_fail(err, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8", path);
	return op_event_table_parse(table, (char *)text.items, path, err);
}

static bool load_directory(struct op_event_table *table, const char *directory,
			   struct op_error *err)
{
	OP_AUTO_FREE char *pattern = concat(directory, "/*.events", NULL);
	glob_t found;
	bool ok = true;

	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; ok && i < found.gl_pathc; i++)
		ok = load_file(table, found.gl_pathv[i], err);
	globfree(&found);
	return ok;
}

bool op_event_table_load(struct op_event_table *table, struct op_error *err)
{
	const char *own = secure_getenv("OPROFILE_EVENTS_DIR");
	OP_AUTO_FREE char *beside = op_beside_program("events");
	const char *installed = op_is_directory(beside) ? beside : OP_EVENTS_DIR;

	if (own && *own && !op_is_directory(own))
		return op_fail_errno(err, "OPROFILE_EVENTS_DIR=%s", own);
	if ((own && *own && !load_directory(table, own, err)) ||
	    !load_directory(table, installed, err))
		return false;

	const struct op_entry *timer = op_event_table_find(table, OP_ENTRY_EVENT, OP_TIMER_NAME);

	return (timer && !*op_entry_value(timer, "set")) ||
	       op_event_table_parse(table, builtin_events, "built-in events", err);
}

void op_event_table_free(struct op_event_table *table)
{
	vec_free(&table->entries);
	op_strings_free(&table->texts);
}

const struct op_entry *op_event_table_find(const struct op_event_table *table,
					   enum op_entry_kind kind, const char *name)
{
	op_entries_each(entry, table, kind) {
		if (op_same_name(entry->name, name))
			return entry;
	}
	return NULL;
}
