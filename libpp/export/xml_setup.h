/* The head of OProfile's XML: what was measured, and the classes that counts are told apart by. */
#ifndef PP_EXPORT_XML_SETUP_H
#define PP_EXPORT_XML_SETUP_H

#include "libpp/model/profile.h"

struct pp_xml_option {
	const char *name;  /* NULL ends a table */
	const char *value; /* NULL: not used */
};

struct pp_xml_classes {
	uint32_t *of_column;
	size_t count;
	bool are_named;
};

/* Opens the element "profile". The caller frees `classes->of_column`. */
void pp_put_xml_head(FILE *file, const struct pp_profile *profile, const char *title,
		     const struct pp_xml_option *options, struct pp_xml_classes *classes);

#endif
