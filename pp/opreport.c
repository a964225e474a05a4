/* opreport: samples by image, by symbol or by address. */
#include "libpp/html/page.h"
#include "libpp/model/call_graph.h"
#include "libpp/model/order.h"
#include "libpp/text/report.h"
#include "pp/common.h"

struct opreport {
	struct common common;
	struct pp_report_style style;
	struct pp_order order;
	bool by_symbol;
	bool callgraph;
	const char *format;
	const char *sort;
	const char *output_file;
};

static bool parse_words(struct opreport *report, int argc, char **argv, struct op_error *err)
{
	struct pp_report_style *style = &report->style;
	/* clang-format off */
	const struct cli_option own[] = {
		{ "symbols", 'l', NULL, "a row for each symbol, not each image",
		  .flag = &report->by_symbol },
		{ "details", 'd', NULL, "also a row for each address; implies -l -w",
		  .flag = &report->common.symbols.details },
		{ "callgraph", 'c', NULL, "show each symbol's callers and callees; implies -l",
		  .flag = &report->callgraph },
		{ "format", 0, "NAME", "text (default) or html", .value = &report->format },
		{ "debug-info", 'g', NULL, "show source file and line", .flag = &style->lines },
		{ "show-address", 'w', NULL, "show addresses", .flag = &style->addresses },
		{ "accumulated", 'a', NULL, "show running totals", .flag = &style->accumulated },
		{ "sort", 's', "KEYS", "by sample (default), image, app-name, symbol, debug or vma",
		  .value = &report->sort },
		{ "reverse-sort", 'r', NULL, "reverse the order", .flag = &report->order.reverse },
		{ "global-percent", '%', NULL, "nested rows show their share of the whole",
		  .flag = &style->global_percent },
		{ "long-filenames", 'f', NULL, "show whole paths", .flag = &style->long_names },
		{ "no-header", 'n', NULL, "show rows only", .flag = &style->no_header },
		{ "output-file", 'o', "FILE", "write there, not to standard output",
		  .value = &report->output_file },
		{ 0 },
	};
	/* clang-format on */

	return common_parse(&report->common, own, COMMON_ALL, argc, argv, err);
}

static const char *option_that_needs_symbols(const struct opreport *report)
{
	const struct pp_symbol_options *symbols = &report->common.symbols;

	if (report->style.lines)
		return "--debug-info";
	if (report->style.addresses)
		return "--show-address";
	if (report->style.accumulated)
		return "--accumulated";
	if (symbols->included.count || symbols->excluded.count)
		return symbols->included.count ? "--include-symbols" : "--exclude-symbols";
	return report->order.named & 1U << PP_SORT_VMA ? "--sort vma" : NULL;
}

static bool settle_options(struct opreport *report, struct op_error *err)
{
	struct pp_symbol_options *symbols = &report->common.symbols;

	if (!pp_order_parse(&report->order, report->sort, err))
		return false;
	report->by_symbol |= symbols->details || report->callgraph;
	report->common.select.wants_calls = report->callgraph;
	report->style.addresses |= symbols->details;
	report->style.threshold = report->common.threshold;
	report->order.long_names = report->style.long_names;
	if (report->style.lines && symbols->details)
		symbols->naming.lines = PP_ALL_LINES;
	else if (report->style.lines || report->order.named & 1U << PP_SORT_DEBUG)
		symbols->naming.lines = PP_SYMBOL_LINES;
	if (!report->by_symbol && option_that_needs_symbols(report))
		return op_fail(err, "%s applies to symbols; add --symbols (-l)",
			       option_that_needs_symbols(report));
	if (report->by_symbol && report->style.global_percent && !symbols->details &&
	    !report->callgraph)
		return op_fail(err, "--global-percent applies to nested rows; add --details (-d)");
	return true;
}

static bool write_report(struct opreport *report, FILE *file, struct op_error *err)
{
	struct pp_profile *profile = &report->common.profile;
	const struct pp_output out = pp_output_on(file);
	OP_CLEANUP(pp_summary_free) struct pp_summary summary = { 0 };
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };

	if (!report->by_symbol) {
		pp_summary_build(&summary, profile, report->order.reverse);
		pp_write_summary(&out, profile, &summary, &report->style);
		return true;
	}
	if (!(report->callgraph ? pp_call_graph_build : pp_symbols_build)(
		    &symbols, profile, &report->common.symbols, err))
		return false;
	pp_symbols_sort(&symbols, profile, &report->order);
	pp_write_symbols(&out, profile, &symbols, &report->style);
	return true;
}

static bool write_page(struct opreport *report, struct op_error *err)
{
	struct common *common = &report->common;
	OP_CLEANUP(pp_stacks_free) struct pp_stacks stacks = { 0 };

	common->symbols.naming.lines = PP_ALL_LINES;
	common->symbols.naming.inlines = true;
	if (!common_load_stacks(common, &stacks, err) || !common_redirect(report->output_file, err))
		return false;
	pp_write_html(stdout, &stacks, &(struct pp_source_search){ 0 }, &common->warnings);
	return true;
}

static bool run(struct opreport *report, struct op_error *err)
{
	if (report->format)
		return write_page(report, err);
	return settle_options(report, err) && common_load(&report->common, err) &&
	       common_redirect(report->output_file, err) && write_report(report, stdout, err);
}

int main(int argc, char **argv)
{
	struct opreport report = { 0 };
	struct op_error err;
	bool ok = parse_words(&report, argc, argv, &err) &&
		  (report.common.cli.answered || run(&report, &err));

	common_free(&report.common);
	return cli_finish(ok, &err);
}
