/* opreport's command line. */
#ifndef PP_OPREPORT_OPTIONS_H
#define PP_OPREPORT_OPTIONS_H

#include "libpp/model/order.h"
#include "libpp/text/report.h"
#include "pp/common.h"

enum format {
	FORMAT_TEXT,
	FORMAT_HTML,
	FORMAT_JSON,
	FORMAT_CSV,
	FORMAT_XML,
};

struct opreport {
	struct common common;
	struct pp_report_style style;
	struct pp_order order;
	enum format format;
	bool by_symbol;
	bool callgraph;
	bool by_rows; /* --by; the selection's options say by what */
	bool is_difference;
	bool compares;
	bool metrics;
	bool by_time;
	bool is_live;
	uint64_t window_seconds;
	double fail_above; /* negative: never */
	const char *output_file;
};

bool opreport_parse(struct opreport *report, int argc, char **argv, struct op_error *err);

#endif
