#include "daemon/kernel/kallsyms.h"

#include <libiberty/safe-ctype.h>
#include <stdio.h>

#include "libop/base/text.h"

/* The linker's labels share an address with the first function of their section. */
static bool is_section_label(const char *name)
{
	return name[0] == '_' && (op_has_suffix(name, "text") || op_has_suffix(name, "_start") ||
				  op_has_suffix(name, "_end"));
}

static uint8_t rank_of(char type, const char *name)
{
	if (is_section_label(name))
		return 0;
	return (uint8_t)(1 + (type == 'T' ? 4 : 0) + (name[0] != '_' ? 2 : 0) + (type == 't'));
}

/* "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". */
static bool parse_line(char *line, struct kallsyms_entry *entry)
{
	/* Not strtoull, which would take a tenth of the collector's time. */
	for (entry->address = 0; ISXDIGIT(*line); line++)
		entry->address =
			entry->address << 4 |
			(uint64_t)(ISDIGIT(*line) ? *line - '0' : TOLOWER(*line) - 'a' + 10);
	if (line[0] != ' ' || !line[1] || line[2] != ' ')
		return false;
	/* On arm64 the end of the code counts as data. */
	if (TOLOWER(line[1]) != 't' && TOLOWER(line[1]) != 'w' && strcmp(line + 3, "_etext\n") != 0)
		return false;

	char *name = line + 3, *end = name + strcspn(name, "\t\n");

	entry->name = name;
	entry->module = NULL;
	if (end[0] == '\t' && end[1] == '[') {
		entry->module = end + 2;
		end[strcspn(end, "]")] = '\0';
	}
	*end = '\0';
	entry->rank = rank_of(line[1], name);
	/* Padding before a function, and ARM's marks between code and data. */
	return !op_skip_prefix(name, "__pfx_") && name[0] != '$';
}

void kallsyms_read(const char *path, bool (*visit)(void *context, const struct kallsyms_entry *),
		   void *context)
{
	FILE *file = fopen(path, "re");
	char buffer[16384], line[1024];
	struct kallsyms_entry entry;

	if (!file)
		return;
	setvbuf(file, buffer, _IOFBF, sizeof(buffer));
	while (fgets_unlocked(line, sizeof(line), file)) {
		if (parse_line(line, &entry) && !visit(context, &entry))
			break;
	}
	fclose(file);
}
