/*
 * The cells of a symbol table: left-aligned and padded. For a pipe the widths are the
 * classic ones, and a long cell pushes the rest of its row to the right. For a terminal the rows
 * are gone through twice, first to measure them, so that the columns line up.
 */
#ifndef PP_TABLE_H
#define PP_TABLE_H

#include "libpp/symbolize/units.h"
#include "libpp/text/output.h"

enum pp_field {
	PP_FIELD_VMA,
	PP_FIELD_SAMPLES,
	PP_FIELD_SUMMED_SAMPLES,
	PP_FIELD_PERCENT,
	PP_FIELD_SUMMED_PERCENT,
	PP_FIELD_CHANGE,
	PP_FIELD_SPREAD,
	PP_FIELD_PROCESS, /* these four are in the order of the axes */
	PP_FIELD_THREAD,
	PP_FIELD_CPU,
	PP_FIELD_CGROUP,
	PP_FIELD_BUSIEST,
	PP_FIELD_LINE,
	PP_FIELD_IMAGE,
	PP_FIELD_APPLICATION,
	PP_FIELD_SYMBOL,
	PP_FIELD_COUNT
};

struct pp_table {
	const struct pp_output *out;
	size_t widths[PP_FIELD_COUNT];
	bool measuring;
	bool keeps_whole;   /* else a terminal gets names shortened to fit */
	size_t position;    /* in the row */
	size_t owed_blanks; /* written only if another cell follows */
};

/* Calls `write_rows` once or twice. */
void pp_table_write(const struct pp_output *out, bool keeps_whole,
		    void (*write_rows)(struct pp_table *, void *context), void *context);

void pp_table_heading(struct pp_table *table, enum pp_field field);
void pp_table_text(struct pp_table *table, enum pp_field field, const char *text);
void pp_table_count(struct pp_table *table, enum pp_field field, uint64_t count);
void pp_table_percent(struct pp_table *table, enum pp_field field, double percent);
void pp_table_line(struct pp_table *table, struct pp_line line, bool long_name);
void pp_table_indent(struct pp_table *table);
void pp_table_end_row(struct pp_table *table);

void pp_table_rule(struct pp_table *table);

/* A copy, which for a terminal has at most `room` characters. The caller frees it. */
char *pp_fitted(const struct pp_output *out, const char *text, size_t room);

/* The same, but a C++ name first gives up its template arguments and parameters. */
char *pp_fitted_symbol(const struct pp_output *out, const char *name, size_t room);

#endif
