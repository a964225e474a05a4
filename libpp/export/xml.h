/* OProfile's XML, schema 3.1. */
#ifndef PP_EXPORT_XML_H
#define PP_EXPORT_XML_H

#include "libpp/export/xml_setup.h"
#include "libpp/model/symbols.h"

struct pp_xml_report {
	const struct pp_profile *profile;
	const struct pp_symbols *symbols; /* sorted by application, image and samples */
	const struct pp_symbol_options *options;
	double threshold;
	const char *title;
	const struct pp_xml_option *used_options;
};

void pp_write_xml(FILE *file, const struct pp_xml_report *report);

#endif
