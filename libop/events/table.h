/* The files in events/, as lines of "KIND NAME KEY=VALUE... : TEXT"; see doc/events.md. */
#ifndef OP_EVENTS_TABLE_H
#define OP_EVENTS_TABLE_H

#include "libop/base/text.h"

enum op_entry_kind {
	OP_ENTRY_EVENT,
	OP_ENTRY_ALIAS,
	OP_ENTRY_CPU,
	OP_ENTRY_PRESET,
	OP_ENTRY_METRIC,
	OP_ENTRY_READING,
};

#define OP_ENTRY_MAX_KEYS 6

/* The strings are the table's. */
struct op_entry {
	enum op_entry_kind kind;
	const char *name;
	const char *text;
	const char *values[OP_ENTRY_MAX_KEYS];
};

struct op_event_table {
	VEC(struct op_entry) entries;
	op_strings texts;
};

/* From the directory that there is, or else the copy inside the program. Errors name file and line.
 */
bool op_event_table_load(struct op_event_table *table, struct op_error *err);

/* Adds the entries of one file. */
bool op_event_table_parse(struct op_event_table *table, const char *text, const char *path,
			  struct op_error *err);
void op_event_table_free(struct op_event_table *table);

/* "" or `otherwise` if the entry has no such key. */
const char *op_entry_value(const struct op_entry *entry, const char *key);
uint64_t op_entry_number(const struct op_entry *entry, const char *key, uint64_t otherwise);

const struct op_entry *op_event_table_find(const struct op_event_table *table,
					   enum op_entry_kind kind, const char *name);

#define op_entries_each(entry, table, wanted) \
	vec_each(entry, &(table)->entries)    \
		if (entry->kind == (wanted))

#endif
