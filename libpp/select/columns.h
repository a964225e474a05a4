/* Groups the selected contexts into the columns of a report. */
#ifndef PP_COLUMNS_H
#define PP_COLUMNS_H

#include "libdb/data.h"

enum pp_merge {
	PP_MERGE_CPU = 1 << 0,
	PP_MERGE_TID = 1 << 1,
	PP_MERGE_TGID = 1 << 2,
	PP_MERGE_UNIT_MASK = 1 << 3,
	PP_MERGE_LIBRARY = 1 << 4,
	PP_KEEP_CGROUPS = 1 << 5, /* they are summed unless this asks otherwise */
};

/* What differs from one column to the next. */
enum pp_axis {
	PP_AXIS_EVENT,
	PP_AXIS_TGID,
	PP_AXIS_TID,
	PP_AXIS_CPU,
	PP_AXIS_CGROUP,
};

struct pp_column {
	const struct op_event *event;
	uint64_t unit_mask; /* the OR of those merged */
	uint32_t tgid;
	uint32_t tid;
	uint32_t cpu;
	const char *thread_name;
	const char *cgroup;
};

struct pp_columns {
	VEC(struct pp_column) list;
	enum pp_axis axis;
	bool are_rows;	      /* they are to be shown as rows */
	uint32_t *of_context; /* by position; OP_NO_ID for a context without selected counts */
};

/* For the contexts that the data's counts refer to. */
void pp_columns_build(struct pp_columns *columns, const struct db_data *data, unsigned int merge);
void pp_columns_free(struct pp_columns *columns);

/* An empty column, unless the event has one. The other axes must be merged. */
void pp_columns_add_event(struct pp_columns *columns, const struct op_event *event);

/* More than one axis is an error. */
bool pp_columns_find_axis(struct pp_columns *columns, struct op_error *err);

/* They must be of one event, and have been recorded apart on that axis. */
bool pp_columns_make_rows(struct pp_columns *columns, enum pp_axis axis, struct op_error *err);

#endif
