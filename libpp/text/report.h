/* opreport's text: the image summary and the symbol table. */
#ifndef PP_REPORT_H
#define PP_REPORT_H

#include "libpp/model/slices.h"
#include "libpp/model/summary.h"
#include "libpp/model/symbols.h"
#include "libpp/text/output.h"

struct pp_report_style {
	double threshold;
	bool no_header;
	bool long_names;
	bool global_percent;
	bool addresses;
	bool accumulated;
	bool lines;
};

void pp_write_summary(const struct pp_output *out, const struct pp_profile *profile,
		      const struct pp_summary *summary, const struct pp_report_style *style);

void pp_write_symbols(const struct pp_output *out, const struct pp_profile *profile,
		      const struct pp_symbols *symbols, const struct pp_report_style *style);

void pp_write_slices(const struct pp_output *out, const struct pp_profile *profile,
		     const struct pp_slices *slices, const struct pp_report_style *style);

#endif
