#include "libpp/model/symbols.h"

#include "libpp/model/advice.h"
#include "libpp/model/places.h"

struct builder {
	struct pp_symbols *symbols;
	struct pp_profile *profile;
	const struct pp_symbol_options *options;
	uint64_t *nameless; /* by image */
	uint64_t total;
};

/* One count of the image at hand, placed. */
struct hit {
	uint32_t application;
	uint32_t column;
	const struct pp_place *place;
	uint64_t count;
};

typedef VEC(struct hit) hit_list;

void pp_symbol_options_free(struct pp_symbol_options *options)
{
	op_strings_free(&options->naming.search_dirs);
	op_strings_free(&options->included);
	op_strings_free(&options->excluded);
}

static int compare_hits(const void *left, const void *right)
{
	const struct hit *a = left, *b = right;

	return OP_COMPARE(a->place->symbol, b->place->symbol) ?:
	       OP_COMPARE(a->application, b->application) ?: OP_COMPARE(a->place->vma, b->place->vma);
}

static bool is_listed(const op_strings *names, const struct pp_symbol_row *row)
{
	return op_strings_contain(names, row->symbol.name ?: row->name) ||
	       op_strings_contain(names, row->name);
}

bool pp_symbol_is_wanted(const struct pp_symbol_options *options, const struct pp_symbol_row *row)
{
	return !is_listed(&options->excluded, row) &&
	       (!options->included.count || is_listed(&options->included, row));
}

struct pp_symbol_row pp_symbol_row_new(struct pp_profile *profile,
				       const struct pp_symbol_options *options,
				       uint32_t application, uint32_t image,
				       const struct pp_symbol *symbol)
{
	return (struct pp_symbol_row){ application, image, *symbol,
				       symbol->name ? pp_shown_name(profile, &options->naming,
								    symbol->name)
						    : profile->images.items[image].name,
				       pp_counts_new(profile) };
}

/* NULL if the options leave the symbol out. */
static struct pp_symbol_row *add_row(struct builder *builder, uint32_t application, uint32_t image,
				     const struct pp_symbol *symbol)
{
	struct pp_symbol_row row =
		pp_symbol_row_new(builder->profile, builder->options, application, image, symbol);

	return pp_symbol_is_wanted(builder->options, &row) ? vec_push(&builder->symbols->rows, row)
							   : NULL;
}

static void add_hit(struct builder *builder, struct pp_symbol_row *row, const struct hit *hit)
{
	row->counts[hit->column] += hit->count;
	builder->symbols->totals[hit->column] += hit->count;
	if (!builder->options->details)
		return;
	if (!row->details.count ||
	    row->details.items[row->details.count - 1].vma != hit->place->vma)
		vec_push(&row->details, (struct pp_detail){ hit->place->vma, hit->place->line,
							    pp_counts_new(builder->profile) });
	row->details.items[row->details.count - 1].counts[hit->column] += hit->count;
}

static void add_rows(struct builder *builder, uint32_t image, const struct pp_resolved *resolved)
{
	const struct pp_selection *selection = &builder->profile->selection;
	struct pp_symbol_row *row = NULL;
	hit_list hits = { 0 };

	vec_each(count, &selection->data.images.items[image].counts)
		vec_push(&hits,
			 (struct hit){ pp_application_of(selection, image, count->context),
				       selection->columns.of_context[count->context],
				       pp_resolved_place(resolved, count->offset), count->count });
	vec_sort(&hits, compare_hits);
	vec_each(hit, &hits) {
		if (hit == hits.items || hit->application != hit[-1].application ||
		    hit->place->symbol != hit[-1].place->symbol)
			row = add_row(builder, hit->application, image,
				      &resolved->symbols.items[hit->place->symbol]);
		if (row)
			add_hit(builder, row, hit);
		builder->total += hit->count;
		if (resolved->symbols.items[hit->place->symbol].is_nameless ||
		    (!hit->place->symbol && !resolved->is_missing))
			builder->nameless[image] += hit->count;
	}
	vec_free(&hits);
}

static void add_image(struct builder *builder, uint32_t id, struct pp_finder *finder)
{
	OP_CLEANUP(pp_resolved_free) struct pp_resolved resolved = { 0 };

	vec_each(count, &builder->profile->selection.data.images.items[id].counts)
		pp_resolved_ask(&resolved, count->offset);
	pp_places_resolve_image(&resolved, builder->profile, id, finder, &builder->options->naming);
	add_rows(builder, id, &resolved);
}

bool pp_symbols_check(const struct pp_symbols *symbols, struct op_error *err)
{
	return symbols->rows.count ||
	       op_fail(err, "no symbol with samples is left by --include-symbols and "
			    "--exclude-symbols; opreport -l -D none shows the exact names");
}

bool pp_symbols_build(struct pp_symbols *symbols, struct pp_profile *profile,
		      const struct pp_symbol_options *options, struct op_error *err)
{
	const struct db_data *data = &profile->selection.data;
	OP_AUTO_FREE uint64_t *nameless = XCNEWVEC(uint64_t, data->images.count);
	struct builder builder = { symbols, profile, options, nameless };
	OP_CLEANUP(pp_finder_free)
	struct pp_finder finder = pp_finder_for(profile, &options->naming);

	*symbols = (struct pp_symbols){ .totals = pp_counts_new(profile) };
	for (uint32_t id = 0; id < data->images.count; id++) {
		if (data->images.items[id].counts.count)
			add_image(&builder, id, &finder);
	}
	pp_advise_on_names(profile, nameless, builder.total, options->naming.notifier);
	return pp_symbols_check(symbols, err);
}

void pp_symbols_free(struct pp_symbols *symbols)
{
	vec_each(row, &symbols->rows)
		vec_free(&row->details);
	vec_free(&symbols->rows);
	vec_each(end, &symbols->ends) {
		vec_free(&end->callers);
		vec_free(&end->callees);
	}
	vec_free(&symbols->ends);
}
