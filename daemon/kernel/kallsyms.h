/* Reads the kernel's list of its symbols. */
#ifndef DAEMON_KALLSYMS_H
#define DAEMON_KALLSYMS_H

#include <stdbool.h>
#include <stdint.h>

struct kallsyms_entry {
	uint64_t address; /* 0 if the kernel hides it from us */
	const char *name;
	const char *module; /* NULL for the kernel's own */
	uint8_t rank;	    /* among the names for one address; higher is better */
};

/* Visits the symbols of code, for as long as `visit` returns true. */
void kallsyms_read(const char *path, bool (*visit)(void *context, const struct kallsyms_entry *),
		   void *context);

#endif
