#include "libpp/export/report_records.h"

#include <inttypes.h>
#include <math.h>

#include "libpp/model/difference.h"

static const char *const fields[] = { "kind",	 "application", "image",     "symbol",
				      "address", "file",	"line",	     "of",
				      "event",	 "count",	"unit_mask", "tgid",
				      "tid",	 "thread",	"cpu",	     "samples",
				      "percent", "old_samples", "cgroup",    NULL };

/* All of a record but its column. */
struct subject {
	const char *kind;
	uint32_t application;
	uint32_t image; /* or OP_NO_ID */
	const char *symbol;
	uint64_t vma;
	struct pp_line line;
	const char *of;
	const uint64_t *old_counts;
};

static void put_record(struct pp_record_view *view, const struct subject *subject, size_t position,
		       uint64_t samples, uint64_t total)
{
	const struct pp_column *column = &view->profile->selection.columns.list.items[position];
	const struct pp_image *images = view->profile->images.items;
	struct pp_records *out = &view->records;
	OP_AUTO_FREE char *address = subject->symbol ? op_format("0x%" PRIx64, subject->vma) : NULL;

	pp_record_text(out, subject->kind);
	pp_record_text(out, images[subject->application].name);
	pp_record_text(out, subject->image == OP_NO_ID ? NULL : images[subject->image].name);
	pp_record_text(out, subject->symbol);
	pp_record_text(out, address);
	pp_record_text(out, subject->line.file);
	pp_record_number(out, subject->line.number, subject->line.file);
	pp_record_text(out, subject->of);
	pp_record_text(out, column->event->name);
	pp_record_number(out, column->event->count, true);
	pp_record_number(out, column->unit_mask, true);
	pp_record_number(out, column->tgid, column->tgid != DB_ALL);
	pp_record_number(out, column->tid, column->tid != DB_ALL);
	pp_record_text(out, column->tid != DB_ALL ? column->thread_name : NULL);
	pp_record_number(out, column->cpu, column->cpu != DB_ALL);
	pp_record_number(out, samples, true);
	pp_record_real(out, pp_percent(samples, total));
	pp_record_number(out, subject->old_counts ? subject->old_counts[position] : 0,
			 subject->old_counts);
	pp_record_text(out, *column->cgroup ? column->cgroup : NULL);
}

/* `counts` is NULL for a symbol that only the old profile has. */
static void put_records(struct pp_record_view *view, struct subject subject, const uint64_t *counts,
			const uint64_t *totals)
{
	for (size_t i = 0; i < pp_column_count(view->profile); i++) {
		if ((counts && counts[i]) || (subject.old_counts && subject.old_counts[i]))
			put_record(view, &subject, i, counts ? counts[i] : 0, totals[i]);
	}
}

void pp_export_summary(struct pp_record_view *view, const struct pp_summary *summary)
{
	pp_records_begin(&view->records, "images", fields, view->profile, view->warnings);
	vec_each(application, &summary->applications) {
		if (!pp_counts_reach(view->profile, application->total.counts, summary->totals,
				     view->threshold))
			continue;
		vec_each(binary, &application->binaries)
			put_records(view,
				    (struct subject){ "image", application->total.image,
						      binary->image },
				    binary->counts, summary->totals);
	}
	pp_records_end(&view->records);
}

static struct subject subject_of(const char *kind, const struct pp_symbol_row *row, const char *of)
{
	return (struct subject){ kind,	    row->application, row->image,
				 row->name, row->symbol.vma,  row->symbol.line,
				 of,	    row->old_counts };
}

static void put_arcs(struct pp_record_view *view, const char *kind, const pp_arcs *arcs,
		     const char *of, const uint64_t *totals)
{
	vec_each(arc, arcs) {
		if (!arc->is_self)
			put_records(view, subject_of(kind, arc->end, of), arc->counts, totals);
	}
}

void pp_export_symbols(struct pp_record_view *view, const struct pp_symbols *symbols)
{
	pp_records_begin(&view->records, "symbols", fields, view->profile, view->warnings);
	vec_each(row, &symbols->rows) {
		if (!pp_symbol_reaches(view->profile, symbols, row, view->threshold))
			continue;
		put_records(view, subject_of("symbol", row, NULL),
			    row->is_gone ? NULL : row->counts, symbols->totals);
		vec_each(detail, &row->details)
			put_records(view,
				    (struct subject){ "address", row->application, row->image,
						      row->name, detail->vma, detail->line },
				    detail->counts, symbols->totals);
		put_arcs(view, "caller", &row->callers, row->name, symbols->totals);
		put_arcs(view, "callee", &row->callees, row->name, symbols->totals);
	}
	pp_records_end(&view->records);
}

void pp_export_slices(struct pp_record_view *view, const struct pp_slices *slices)
{
	pp_records_begin(&view->records, "by", fields, view->profile, view->warnings);
	vec_each(slice, &slices->rows) {
		struct subject subject =
			slice->row ? subject_of("symbol", slice->row, NULL)
				   : (struct subject){ "total", slice->application, OP_NO_ID };

		if (pp_percent(slice->samples, slices->total) >= view->threshold)
			put_record(view, &subject, slice->column, slice->samples, slices->total);
	}
	pp_records_end(&view->records);
}

static void put_compared(struct pp_record_view *view, const struct pp_compared *compared,
			 const char *event)
{
	const struct pp_symbol_row *row = compared->row;
	const struct pp_change *change = &compared->change;
	struct pp_records *out = &view->records;

	pp_record_text(out, row ? "symbol" : "total");
	pp_record_text(out, row ? view->profile->images.items[row->image].name : NULL);
	pp_record_text(out, row ? row->name : NULL);
	pp_record_text(out, event);
	pp_record_number(out, compared->old_samples, true);
	pp_record_number(out, compared->new_samples, true);
	pp_record_real(out, change->before);
	pp_record_real(out, change->after);
	pp_record_real(out, change->low);
	pp_record_real(out, change->high);
	pp_record_text(out, pp_change_verdict(change));
}

void pp_export_comparison(struct pp_record_view *view, const struct pp_comparison *comparison)
{
	static const char *const compared[] = { "kind",	       "image",	      "symbol",	  "event",
						"old_samples", "samples",     "old_cost", "cost",
						"change_low",  "change_high", "verdict",  NULL };

	pp_records_begin(&view->records, "comparison", compared, view->profile, view->warnings);
	vec_each(row, &comparison->rows) {
		if (pp_compared_reaches(comparison, row, view->threshold))
			put_compared(view, row, comparison->event->name);
	}
	put_compared(view, &comparison->total, comparison->event->name);
	pp_records_end(&view->records);
}

void pp_export_metrics(struct pp_record_view *view, const struct pp_metrics *metrics)
{
	static const char *const measured[] = { "kind",	  "image", "symbol",  "samples",
						"metric", "value", "reading", NULL };
	struct pp_records *out = &view->records;

	pp_records_begin(out, "metrics", measured, view->profile, view->warnings);
	vec_each(row, &metrics->rows) {
		for (size_t i = 0; i < metrics->chosen.list.count; i++) {
			pp_record_text(out, row->row ? "symbol" : "total");
			pp_record_text(out,
				       row->row ? view->profile->images.items[row->row->image].name
						: NULL);
			pp_record_text(out, row->row ? row->row->name : NULL);
			pp_record_number(out, row->samples, true);
			pp_record_text(out, metrics->chosen.list.items[i].entry->name);
			if (isnan(row->values[i]))
				pp_record_text(out, NULL);
			else
				pp_record_real(out, row->values[i]);
			pp_record_text(out, *row->reading ? row->reading : NULL);
		}
	}
	pp_records_end(out);
}

void pp_export_timeline(struct pp_record_view *view, const struct pp_timeline *timeline)
{
	static const char *const timed[] = { "from",	"until",   "image", "symbol",
					     "samples", "percent", NULL };
	struct pp_records *out = &view->records;

	pp_records_begin(out, "time", timed, view->profile, view->warnings);
	vec_each(row, &timeline->rows) {
		vec_each(function, &row->functions) {
			if (pp_percent(function->samples, row->samples) < view->threshold)
				continue;
			pp_record_real(out, (double)row->time.from_ms / 1000);
			pp_record_real(out, (double)row->time.until_ms / 1000);
			pp_record_text(out, view->profile->images.items[function->image].name);
			pp_record_text(out, function->name);
			pp_record_number(out, function->samples, true);
			pp_record_real(out, pp_percent(function->samples, row->samples));
		}
	}
	pp_records_end(out);
}
