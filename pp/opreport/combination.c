#include "pp/opreport/combination.h"

/* What can be asked for, as bits, to check against one another. */
enum {
	DETAILS = 1 << 0,
	CALLGRAPH = 1 << 1,
	LINES = 1 << 2,
	ADDRESSES = 1 << 3,
	ACCUMULATED = 1 << 4,
	GLOBAL_PERCENT = 1 << 5,
	SYMBOL_LISTS = 1 << 6,
	ORDER = 1 << 7,
	BY = 1 << 8,
	BRACES = 1 << 9,
	COMPARE = 1 << 10,
	XML = 1 << 11,
	HTML = 1 << 12,
	RECORDS = 1 << 13,
	THRESHOLD = 1 << 14,
	LONG_NAMES = 1 << 15,
	NO_HEADER = 1 << 16,
	METRICS = 1 << 17,
	BY_TIME = 1 << 18,
	LIVE = 1 << 19,
};

#define ROW_OPTIONS (DETAILS | CALLGRAPH | ADDRESSES | ACCUMULATED | GLOBAL_PERCENT | ORDER)

struct feature {
	unsigned int bit;
	const char *name;
	bool is_asked;
	unsigned int excludes;
};

typedef VEC(struct feature) features;

static unsigned int list_asked(const struct opreport *report, features *asked)
{
	const struct pp_symbol_options *symbols = &report->common.symbols;
	const struct pp_report_style *style = &report->style;
	enum format format = report->format;
	/* clang-format off */
	const struct feature all[] = {
		{ DETAILS, "--details", symbols->details, CALLGRAPH },
		{ CALLGRAPH, "--callgraph", report->callgraph },
		{ LINES, "--debug-info", style->lines },
		{ ADDRESSES, "--show-address", style->addresses },
		{ ACCUMULATED, "--accumulated", style->accumulated },
		{ GLOBAL_PERCENT, "--global-percent", style->global_percent },
		{ SYMBOL_LISTS, "a list of symbols", symbols->included.count || symbols->excluded.count },
		{ ORDER, "sorting", report->order.named || report->order.reverse },
		{ BY, "--by", report->by_rows, ROW_OPTIONS },
		{ BRACES, "{ OLD } { NEW }", report->is_difference, DETAILS | CALLGRAPH | BY },
		{ COMPARE, "--compare", report->compares, ROW_OPTIONS | LINES | BY },
		{ XML, "--xml", format == FORMAT_XML, ACCUMULATED | GLOBAL_PERCENT | BY | BRACES | COMPARE },
		{ HTML, "--format=html", format == FORMAT_HTML,
		  ROW_OPTIONS | LINES | SYMBOL_LISTS | BY | BRACES | COMPARE | THRESHOLD | LONG_NAMES | NO_HEADER },
		{ RECORDS, "JSON or CSV", format == FORMAT_JSON || format == FORMAT_CSV,
		  ACCUMULATED | GLOBAL_PERCENT | NO_HEADER },
		{ THRESHOLD, "--threshold", report->common.has_threshold },
		{ LONG_NAMES, "--long-filenames", style->long_names },
		{ NO_HEADER, "--no-header", style->no_header },
		{ METRICS, "--metrics", report->metrics, ROW_OPTIONS | LINES | BY | BRACES | COMPARE | XML | HTML },
		{ BY_TIME, "--by time", report->by_time, LINES | SYMBOL_LISTS },
		{ LIVE, "--live", report->is_live,
		  DETAILS | CALLGRAPH | BY | BRACES | COMPARE | XML | HTML | RECORDS | METRICS },
	};
	/* clang-format on */
	unsigned int bits = 0;

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		if (all[i].is_asked)
			bits |= vec_push(asked, all[i])->bit;
	}
	return bits;
}

static const char *first_name(const features *asked, unsigned int bits)
{
	vec_each(feature, asked) {
		if (feature->bit & bits)
			return feature->name;
	}
	return NULL;
}

static bool check_features(struct opreport *report, const features *list, unsigned int asked,
			   struct op_error *err)
{
	const char *for_symbols =
		first_name(list, LINES | ADDRESSES | ACCUMULATED | SYMBOL_LISTS | BRACES);

	vec_each(feature, list) {
		if (asked & feature->excludes)
			return op_fail(err, "%s does not go with %s; leave one out", feature->name,
				       first_name(list, feature->excludes));
	}
	report->by_symbol |=
		(asked & (DETAILS | CALLGRAPH | COMPARE | XML | HTML | METRICS | LIVE)) != 0;
	if (!report->by_symbol && (for_symbols || report->order.named & 1U << PP_SORT_VMA))
		return op_fail(err, "%s applies to symbols; add --symbols (-l)",
			       for_symbols ?: "--sort vma");
	if (report->by_symbol && asked & GLOBAL_PERCENT && !(asked & (DETAILS | CALLGRAPH)))
		return op_fail(err, "--global-percent applies to nested rows; add --details (-d) "
				    "or --callgraph (-c)");
	if (report->fail_above >= 0 && !report->compares)
		return op_fail(err, "--fail-above needs --compare OLD NEW");
	if (asked & XML && asked & ORDER)
		cli_say("warning: XML has an order of its own, so the sorting is ignored");
	return true;
}

bool opreport_check_combination(struct opreport *report, struct op_error *err)
{
	features list = { 0 };
	unsigned int asked = list_asked(report, &list);
	bool ok = check_features(report, &list, asked, err);

	vec_free(&list);
	return ok;
}
