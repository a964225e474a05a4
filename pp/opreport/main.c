/* opreport: samples by image, by symbol or by address, in any of the formats. */
#include "libpp/export/report_records.h"
#include "libpp/export/xml.h"
#include "libpp/html/page.h"
#include "libpp/model/call_graph.h"
#include "libpp/model/difference.h"
#include "libpp/model/renaming.h"
#include "libpp/text/comparison_text.h"
#include "libpp/text/metrics_text.h"
#include "libpp/text/spread.h"
#include "libpp/text/timeline_text.h"
#include "pp/operands.h"
#include "pp/opreport/live.h"
#include "pp/opreport/options.h"

#define EXIT_REGRESSION 2
#define PAGE_BARS 240

static struct pp_record_view record_view(const struct opreport *report)
{
	return (struct pp_record_view){ { stdout, report->format == FORMAT_JSON },
					&report->common.profile,
					&report->common.warnings,
					report->style.threshold };
}

static void write_slices(const struct opreport *report, const struct pp_slices *slices)
{
	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);

	if (report->format == FORMAT_TEXT)
		pp_write_slices(&out, &report->common.profile, slices, &report->style);
	else
		pp_export_slices(&view, slices);
}

static void write_summary(struct opreport *report)
{
	struct pp_profile *profile = &report->common.profile;
	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);
	OP_CLEANUP(pp_summary_free) struct pp_summary summary;
	OP_CLEANUP(pp_slices_free) struct pp_slices slices = { 0 };

	pp_summary_build(&summary, profile, report->order.reverse);
	if (report->by_rows) {
		pp_slices_of_summary(&slices, profile, &summary);
		write_slices(report, &slices);
	} else if (report->format == FORMAT_TEXT) {
		pp_write_summary(&out, profile, &summary, &report->style);
	} else {
		pp_export_summary(&view, &summary);
	}
}

static void write_xml(const struct opreport *report, struct pp_symbols *symbols)
{
	const struct common *common = &report->common;
	OP_AUTO_FREE char *title = concat(common->command_line, " ", NULL);
	OP_AUTO_FREE char *specification = op_strings_join(&common->cli.operands, " ");
	OP_AUTO_FREE char *paths = op_list_join(&common->symbols.naming.search_dirs);
	OP_AUTO_FREE char *excluded = op_list_join(&common->symbols.excluded);
	OP_AUTO_FREE char *included = op_list_join(&common->symbols.included);
	const struct pp_xml_option used[] = {
		{ "session", specification },
		{ "debuginfo", report->style.lines ? "true" : NULL },
		{ "details", common->symbols.details ? "true" : NULL },
		{ "imagepath", paths },
		{ "merge", common->merge_text },
		{ "excludedependent", common->select.exclude_dependent ? "true" : NULL },
		{ "excludesymbols", excluded },
		{ "includesymbols", included },
		{ 0 },
	};
	struct pp_order order = { 0 };
	struct op_error ignored;

	pp_order_parse(&order, "app-name,image,sample", &ignored);
	pp_symbols_sort(symbols, &common->profile, &order);
	pp_write_xml(stdout, &(struct pp_xml_report){ &common->profile, symbols, &common->symbols,
						      report->style.threshold, title, used });
}

static void write_symbols(const struct opreport *report, struct pp_symbols *symbols)
{
	const struct pp_profile *profile = &report->common.profile;
	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);
	OP_CLEANUP(pp_slices_free) struct pp_slices slices = { 0 };

	pp_symbols_sort(symbols, profile, &report->order);
	if (report->by_rows) {
		pp_slices_of_symbols(&slices, profile, symbols);
		write_slices(report, &slices);
	} else if (report->format == FORMAT_TEXT) {
		pp_write_symbols(&out, profile, symbols, &report->style);
	} else if (report->format == FORMAT_XML) {
		write_xml(report, symbols);
	} else {
		pp_export_symbols(&view, symbols);
	}
}

/* Once standard output is where the report goes. */
static void choose_spread(struct opreport *report)
{
	const struct pp_output out = pp_output_on(stdout);
	struct pp_profile *profile = &report->common.profile;

	profile->is_spread =
		report->format == FORMAT_TEXT && !report->by_rows && pp_needs_spread(&out, profile);
}

static bool report_one(struct opreport *report, struct op_error *err)
{
	struct common *common = &report->common;
	struct pp_profile *profile = &common->profile;
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };

	if (!common_load(common, &common->cli.operands, profile, err))
		return false;
	if (report->callgraph && !profile->selection.data.stacks.count)
		cli_say(NO_STACKS);
	if (report->by_symbol && !(report->callgraph ? pp_call_graph_build : pp_symbols_build)(
					 &symbols, profile, &common->symbols, err))
		return false;
	if (!common_redirect(report->output_file, err))
		return false;
	choose_spread(report);
	if (report->by_symbol)
		write_symbols(report, &symbols);
	else
		write_summary(report);
	return true;
}

/* Returns whether the gate stays open. */
static bool write_comparison(const struct opreport *report, const struct pp_symbols *symbols,
			     const struct pp_profile *old_profile)
{
	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);
	OP_CLEANUP(pp_comparison_free) struct pp_comparison comparison;
	bool passes = true;

	pp_compare(&comparison, &report->common.profile, symbols,
		   old_profile->selection.columns.list.items[0].event);
	if (report->format == FORMAT_TEXT)
		pp_write_comparison(&out, &comparison, &report->style);
	else
		pp_export_comparison(&view, &comparison);
	fflush(stdout);
	vec_push(&comparison.rows, comparison.total);
	vec_each(row, &comparison.rows) {
		if (report->fail_above >= 0 &&
		    pp_change_exceeds(&row->change, report->fail_above)) {
			cli_say("%s grew by more than %g%%",
				row->row ? row->row->name : "the total", report->fail_above);
			passes = false;
		}
	}
	return passes;
}

static bool report_two(struct opreport *report, bool *passes, struct op_error *err)
{
	struct common *common = &report->common;
	struct pp_profile *profile = &common->profile;
	OP_CLEANUP(two_sides_free) struct two_sides sides = { 0 };
	OP_CLEANUP(pp_profile_free) struct pp_profile old_profile = { 0 };
	OP_CLEANUP(pp_symbols_free) struct pp_symbols old_symbols = { 0 };
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };

	if (!operands_split(&common->cli.operands, &sides, err) ||
	    !common_load(common, &sides.old_words, &old_profile, err) ||
	    !common_load(common, &sides.new_words, profile, err) ||
	    !(report->compares ? pp_can_compare : pp_columns_match)(
		    &old_profile.selection.columns, &profile->selection.columns, err) ||
	    !pp_symbols_build(&old_symbols, &old_profile, &common->symbols, err) ||
	    !pp_symbols_build(&symbols, profile, &common->symbols, err) ||
	    !common_redirect(report->output_file, err))
		return false;
	choose_spread(report);
	if (report->compares) {
		pp_pair_programs(&old_profile, profile, &common->notifier);
		pp_match_lengths(&old_profile, profile, &common->notifier);
	}
	pp_symbols_pair(&symbols, profile, &old_symbols, &old_profile, report->compares);
	if (report->compares)
		*passes = write_comparison(report, &symbols, &old_profile);
	else
		write_symbols(report, &symbols);
	return true;
}

static bool report_metrics(struct opreport *report, struct op_error *err)
{
	struct common *common = &report->common;
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };
	OP_CLEANUP(pp_metrics_free) struct pp_metrics metrics = { 0 };

	if (!common_load(common, &common->cli.operands, &common->profile, err) ||
	    !pp_symbols_build(&symbols, &common->profile, &common->symbols, err) ||
	    !pp_metrics_build(&metrics, &common->profile, &symbols, report->style.threshold, err) ||
	    !common_redirect(report->output_file, err))
		return false;

	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);

	if (report->format == FORMAT_TEXT)
		pp_write_metrics(&out, &metrics, &report->style);
	else
		pp_export_metrics(&view, &metrics);
	return true;
}

static bool report_timeline(struct opreport *report, struct op_error *err)
{
	struct common *common = &report->common;
	OP_CLEANUP(pp_timeline_free) struct pp_timeline timeline = { 0 };

	common->select.most_times = SIZE_MAX;
	if (!common_load(common, &common->cli.operands, &common->profile, err) ||
	    !pp_timeline_build(&timeline, &common->profile, &common->symbols.naming, err) ||
	    !common_redirect(report->output_file, err))
		return false;

	const struct pp_output out = pp_output_on(stdout);
	struct pp_record_view view = record_view(report);

	if (report->format == FORMAT_TEXT)
		pp_write_timeline(&out, &timeline, &report->style, report->by_symbol);
	else
		pp_export_timeline(&view, &timeline);
	return true;
}

static bool report_page(struct opreport *report, struct op_error *err)
{
	struct common *common = &report->common;
	OP_CLEANUP(pp_stacks_free) struct pp_stacks stacks = { 0 };

	common->symbols.naming.lines = PP_ALL_LINES;
	common->symbols.naming.inlines = true;
	common->select.most_times = PAGE_BARS;
	if (!common_load_stacks(common, &common->cli.operands, &common->profile, &stacks, err) ||
	    !common_redirect(report->output_file, err))
		return false;
	pp_write_html(stdout, &stacks,
		      &(struct pp_source_search){ .archives = &common->profile.selection.archives },
		      &common->warnings);
	return true;
}

static bool run(struct opreport *report, bool *passes, struct op_error *err)
{
	if (report->format == FORMAT_HTML)
		return report_page(report, err);
	if (report->is_live)
		return live_run(report, err);
	if (report->by_time)
		return report_timeline(report, err);
	if (report->metrics)
		return report_metrics(report, err);
	return report->compares || report->is_difference ? report_two(report, passes, err)
							 : report_one(report, err);
}

int main(int argc, char **argv)
{
	struct opreport report = { 0 };
	struct op_error err;
	bool passes = true;
	bool ok = opreport_parse(&report, argc, argv, &err) &&
		  (report.common.cli.answered || run(&report, &passes, &err));

	common_free(&report.common);
	return cli_finish(ok, &err) ?: passes ? EXIT_SUCCESS : EXIT_REGRESSION;
}
