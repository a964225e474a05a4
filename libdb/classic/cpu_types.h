/* OProfile's numbers for CPUs, which changed with version 0x13. */
#ifndef DB_CLASSIC_CPU_TYPES_H
#define DB_CLASSIC_CPU_TYPES_H

#include <stdint.h>

struct db_classic_cpu {
	const char *name;
	const char *label;
	uint32_t new_number; /* the timer's, if version 0x13 has none for it */
};

struct db_classic_cpu db_classic_cpu(uint32_t version, uint32_t number);

#endif
