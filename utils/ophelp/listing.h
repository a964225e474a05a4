/* A catalogue of events in OProfile's layout, in its XML, and as JSON. */
#ifndef UTILS_OPHELP_LISTING_H
#define UTILS_OPHELP_LISTING_H

#include "utils/ophelp/catalogue.h"

void listing_print(const struct catalogue *catalogue);
void listing_print_xml(const struct catalogue *catalogue);
void listing_print_json(const struct catalogue *catalogue);

#endif
