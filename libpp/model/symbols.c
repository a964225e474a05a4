#include "libpp/model/symbols.h"

struct builder {
	struct pp_symbols *symbols;
	struct pp_profile *profile;
	const struct pp_symbol_options *options;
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
	op_strings_free(&options->search_dirs);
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

/* NULL if the options leave the symbol out. */
static struct pp_symbol_row *add_row(struct builder *builder, uint32_t application, uint32_t image,
				     const struct pp_symbol *symbol)
{
	const struct pp_symbol_options *options = builder->options;
	struct pp_symbol_row row = { .application = application,
				     .image = image,
				     .symbol = *symbol,
				     .name = builder->profile->images.items[image].name };

	if (symbol->name) {
		OP_AUTO_FREE char *plain = pp_demangle(symbol->name, options->demangling);

		row.name = pp_profile_printable(builder->profile, plain);
	}
	if (is_listed(&options->excluded, &row) ||
	    (options->included.count && !is_listed(&options->included, &row)))
		return NULL;
	row.counts = pp_counts_new(builder->profile);
	return vec_push(&builder->symbols->rows, row);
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
	}
	vec_free(&hits);
}

static void add_image(struct builder *builder, uint32_t id, struct pp_finder *finder)
{
	struct pp_profile *profile = builder->profile;
	const struct db_image *recorded = &profile->selection.data.images.items[id];
	struct pp_image *image = &profile->images.items[id];
	OP_CLEANUP(pp_resolved_free) struct pp_resolved resolved = { 0 };

	vec_each(count, &recorded->counts)
		pp_resolved_ask(&resolved, count->offset);
	pp_resolve(&resolved, recorded, finder, builder->options->lines, &profile->pool);
	image->mtime = resolved.mtime;
	if (resolved.found_at && strcmp(resolved.found_at, recorded->key.name) != 0)
		image->found_at = pp_profile_printable(profile, resolved.found_at);
	op_notify(builder->options->tracer, "%s: %zu addresses in %zu functions, named from %s",
		  image->name, resolved.places.count, resolved.symbols.count - 1,
		  resolved.found_at ?: "the session");
	add_rows(builder, id, &resolved);
}

bool pp_symbols_build(struct pp_symbols *symbols, struct pp_profile *profile,
		      const struct pp_symbol_options *options, const struct op_notifier *notifier,
		      struct op_error *err)
{
	const struct pp_selection *selection = &profile->selection;
	struct builder builder = { symbols, profile, options };
	OP_CLEANUP(pp_finder_free)
	struct pp_finder finder = { .root = selection->root,
				    .search_dirs = &options->search_dirs,
				    .session_dirs = &selection->session_dirs,
				    .notifier = notifier };

	*symbols = (struct pp_symbols){ .totals = pp_counts_new(profile) };
	for (uint32_t id = 0; id < selection->data.images.count; id++) {
		if (selection->data.images.items[id].counts.count)
			add_image(&builder, id, &finder);
	}
	return symbols->rows.count ||
	       op_fail(err, "no symbol with samples is left by --include-symbols and "
			    "--exclude-symbols; opreport -l -D none shows the exact names");
}

void pp_symbols_free(struct pp_symbols *symbols)
{
	vec_each(row, &symbols->rows)
		vec_free(&row->details);
	vec_free(&symbols->rows);
}
