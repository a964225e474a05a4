#include "daemon/space/name_table.h"

void name_table_add(struct name_table *table, uint32_t offset, const char *name, uint8_t rank)
{
	vec_push(&table->entries, (struct name_entry){ offset, (uint32_t)table->text.count });
	vec_push(&table->text, rank);
	op_bytes_append(&table->text, name, strlen(name) + 1);
}

static int compare_entries(const void *left, const void *right)
{
	return OP_COMPARE(((const struct name_entry *)left)->offset,
			  ((const struct name_entry *)right)->offset);
}

static bool is_sorted(const struct name_table *table)
{
	for (size_t i = 1; i < table->entries.count; i++) {
		if (table->entries.items[i - 1].offset > table->entries.items[i].offset)
			return false;
	}
	return true;
}

void name_table_seal(struct name_table *table, uint64_t end)
{
	const uint8_t *text = table->text.items;
	struct name_entry *entries = table->entries.items;
	size_t kept = 0;

	/* The kernel's own 100,000 names come sorted. */
	if (!is_sorted(table))
		vec_sort(&table->entries, compare_entries);
	vec_each(entry, &table->entries) {
		if (!kept || entries[kept - 1].offset != entry->offset)
			entries[kept++] = *entry;
		else if (text[entry->text_at] > text[entries[kept - 1].text_at])
			entries[kept - 1] = *entry;
	}
	table->entries.count = kept;
	table->end = end;
}

bool name_table_find(const struct name_table *table, uint64_t offset, struct db_symbol *symbol)
{
	size_t after = vec_upper_bound(&table->entries, offset, offset);

	if (!after || offset >= table->end)
		return false;

	const struct name_entry *entry = &table->entries.items[after - 1];
	uint64_t end = after < table->entries.count ? entry[1].offset : table->end;

	*symbol = (struct db_symbol){ entry->offset, end - entry->offset,
				      (const char *)table->text.items + entry->text_at + 1 };
	return true;
}

void name_table_free(struct name_table *table)
{
	vec_free(&table->entries);
	vec_free(&table->text);
}
