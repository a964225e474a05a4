#include "pp/opreport/options.h"

#include <math.h>

#include "pp/operands.h"
#include "pp/opreport/combination.h"

/* For the views in which small rows say nothing. */
#define DEFAULT_THRESHOLD 1
#define DEFAULT_WINDOW "5"
#define MAX_WINDOW_SECONDS 600

struct typed {
	const char *sort;
	const char *format;
	const char *by;
	const char *fail_above;
	const char *window;
	bool xml;
};

static bool parse_words(struct opreport *report, struct typed *typed, int argc, char **argv,
			struct op_error *err)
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
		{ "by", 0, "UNIT", "a row, not a column, for each cpu, thread, process, cgroup or time",
		  .value = &typed->by },
		{ "live", 0, NULL, "follow a running session, as top does", .flag = &report->is_live },
		{ "window", 0, "SECONDS", "how far --live looks back (default 5)", .value = &typed->window },
		{ "metrics", 0, NULL, "ratios of the events for each symbol, and what they suggest", .flag = &report->metrics },
		{ "compare", 0, NULL, "what changed between the operands OLD and NEW",
		  .flag = &report->compares },
		{ "fail-above", 0, "PERCENT", "exit with 2 if something surely grew by more",
		  .value = &typed->fail_above },
		{ "debug-info", 'g', NULL, "show source file and line", .flag = &style->lines },
		{ "show-address", 'w', NULL, "show addresses", .flag = &style->addresses },
		{ "accumulated", 'a', NULL, "show running totals", .flag = &style->accumulated },
		{ "sort", 's', "KEYS", "by sample (default), image, app-name, symbol, debug or vma",
		  .value = &typed->sort },
		{ "reverse-sort", 'r', NULL, "reverse the order", .flag = &report->order.reverse },
		{ "global-percent", '%', NULL, "nested rows show their share of the whole",
		  .flag = &style->global_percent },
		{ "long-filenames", 'f', NULL, "show whole paths and names", .flag = &style->long_names },
		{ "no-header", 'n', NULL, "show rows only", .flag = &style->no_header },
		{ "format", 0, "NAME", "text (default), html, json, csv or xml",
		  .value = &typed->format },
		{ "xml", 'X', NULL, "the same as --format=xml", .flag = &typed->xml },
		{ "output-file", 'o', "FILE", "write there, not to standard output",
		  .value = &report->output_file },
		{ 0 },
	};
	/* clang-format on */

	return common_parse(&report->common, own, COMMON_ALL, argc, argv, err);
}

static bool parse_by(struct opreport *report, const char *name, struct op_error *err)
{
	static const char *const units[] = { "process", "thread", "cpu", "cgroup", "time", NULL };
	static const unsigned int others[] = { PP_MERGE_TID | PP_MERGE_CPU, PP_MERGE_CPU,
					       PP_MERGE_TGID,
					       PP_MERGE_TGID | PP_MERGE_CPU | PP_KEEP_CGROUPS,
					       PP_MERGE_TGID | PP_MERGE_CPU };
	int unit = name ? cli_parse_choice("--by", name, units, err) : 0;

	report->by_rows = name;
	if (name && unit >= 0) {
		report->by_time = !strcmp(units[unit], "time");
		report->common.select.merge |= others[unit];
		report->common.select.row_axis =
			report->by_time ? PP_AXIS_EVENT : (enum pp_axis)(PP_AXIS_TGID + unit);
	}
	return unit >= 0;
}

static bool parse_live(struct opreport *report, const char *window, struct op_error *err)
{
	if (window && !report->is_live)
		return op_fail(err, "--window is for --live; elsewhere, select with time:-10s");
	if (report->is_live && report->output_file)
		return op_fail(err, "--live writes to standard output; leave out --output-file");
	return (op_parse_u64(window ?: DEFAULT_WINDOW, 10, &report->window_seconds) &&
		report->window_seconds && report->window_seconds <= MAX_WINDOW_SECONDS) ||
	       op_fail(err, "--window \"%s\": give seconds, from 1 to %d", window,
		       MAX_WINDOW_SECONDS);
}

static bool parse_values(struct opreport *report, const struct typed *typed, struct op_error *err)
{
	static const char *const formats[] = { "text", "html", "json", "csv", "xml", NULL };
	int format = cli_parse_choice("--format",
				      typed->format
					      ?: typed->xml ? "xml"
							    : "text",
				      formats, err);

	report->format = (enum format)format;
	if (format == FORMAT_TEXT && !typed->format)
		common_check_ending(report->output_file, formats);
	report->fail_above = -1;
	if (format >= 0 && typed->xml && format != FORMAT_XML)
		return op_fail(err, "--xml and --format=%s contradict each other; give one",
			       typed->format);
	return format >= 0 && parse_by(report, typed->by, err) &&
	       parse_live(report, typed->window, err) &&
	       pp_order_parse(&report->order, typed->sort, err) &&
	       (!typed->fail_above || common_parse_percent("--fail-above", typed->fail_above,
							   INFINITY, &report->fail_above, err));
}

static void settle(struct opreport *report)
{
	struct common *common = &report->common;

	report->style.addresses |= common->symbols.details;
	report->style.threshold = common->threshold;
	if ((report->compares || report->metrics) && !common->has_threshold &&
	    report->format == FORMAT_TEXT)
		report->style.threshold = DEFAULT_THRESHOLD;
	report->order.long_names = report->style.long_names;
	common->compares_runs = report->compares;
	common->select.wants_calls = report->callgraph;
	common->select.any_axes =
		report->format == FORMAT_XML ||
		((report->format == FORMAT_JSON || report->format == FORMAT_CSV) &&
		 !report->is_difference);
	common->select.every_event = report->metrics;
	if (report->is_live)
		common->select.merge |= PP_MERGE_CPU | PP_MERGE_TGID;
	if (report->compares || report->metrics)
		common->select.merge |= PP_MERGE_CPU | PP_MERGE_TGID | PP_MERGE_LIBRARY;
	if (report->style.lines && common->symbols.details)
		common->symbols.naming.lines = PP_ALL_LINES;
	else if (report->style.lines || report->order.named & 1U << PP_SORT_DEBUG)
		common->symbols.naming.lines = PP_SYMBOL_LINES;
}

bool opreport_parse(struct opreport *report, int argc, char **argv, struct op_error *err)
{
	struct typed typed = { 0 };

	if (!parse_words(report, &typed, argc, argv, err))
		return false;
	if (report->common.cli.answered)
		return true;
	report->is_difference =
		!report->compares && operands_have_braces(&report->common.cli.operands);
	if (!parse_values(report, &typed, err) || !opreport_check_combination(report, err))
		return false;
	settle(report);
	return true;
}
