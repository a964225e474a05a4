/* The tables at the end of the XML, and the counts and symbol numbers that refer to them. */
#ifndef PP_EXPORT_XML_TABLES_H
#define PP_EXPORT_XML_TABLES_H

#include "libpp/export/xml_setup.h"
#include "libpp/model/symbols.h"

/* The columns of a thread, or all. */
typedef VEC(uint32_t) pp_xml_scope;

struct pp_xml_use {
	const struct pp_symbol_row *row;
	const pp_xml_scope *scope;
};

struct pp_xml_symbol {
	uint32_t id;
	const struct pp_symbol_row *row;
	VEC(struct pp_xml_use) uses; /* whose details are listed, one after the other */
	size_t detail_count;
};

struct pp_xml {
	FILE *file;
	const struct pp_profile *profile;
	struct pp_xml_classes classes;
	VEC(struct pp_xml_symbol) symbols; /* numbered as they are first referred to */
	struct op_index index;
};

void pp_xml_free(struct pp_xml *xml);

/* One for all the applications that have that symbol. */
struct pp_xml_symbol *pp_xml_symbol_of(struct pp_xml *xml, const struct pp_symbol_row *row);

bool pp_xml_has_counts(const pp_xml_scope *scope, const uint64_t *counts);
void pp_xml_put_counts(const struct pp_xml *xml, const pp_xml_scope *scope, const uint64_t *counts,
		       bool always_class);

void pp_xml_put_tables(struct pp_xml *xml, const struct pp_symbol_options *options);

#endif
