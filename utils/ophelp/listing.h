/* The events that this machine can sample, in OProfile's layout. */
#ifndef UTILS_OPHELP_LISTING_H
#define UTILS_OPHELP_LISTING_H

#include <stdbool.h>

void listing_print(const char *cpu_label, bool has_counters);

#endif
