/* Rows of named fields, as JSON or as CSV; doc/machine-output.md is the contract. */
#ifndef PP_EXPORT_RECORDS_H
#define PP_EXPORT_RECORDS_H

#include "libpp/model/profile.h"

#define PP_RECORDS_VERSION 1

struct pp_records {
	FILE *file;
	bool is_json;
	const char *const *fields; /* ends with NULL */
	size_t next_field;
	size_t rows;
};

/* `warnings` go into JSON; with CSV they are only on standard error. */
void pp_records_begin(struct pp_records *records, const char *view, const char *const *fields,
		      const struct pp_profile *profile, const op_strings *warnings);
void pp_records_end(struct pp_records *records);

/* Each gives the next field, and the last field ends the row. A NULL text is no value. */
void pp_record_text(struct pp_records *records, const char *text);
void pp_record_number(struct pp_records *records, uint64_t number, bool has_value);
void pp_record_real(struct pp_records *records, double number);

#endif
