/* What opreport was asked to show. */
#ifndef PP_OPREPORT_REQUEST_H
#define PP_OPREPORT_REQUEST_H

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

#endif
