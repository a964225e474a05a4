#include "pp/opannotate/listing.h"

#include "libpp/model/difference.h"
#include "libpp/model/order.h"

static void split_options(const char *text, bool with_source, op_strings *options)
{
	OP_AUTO_FREE char *copy = xstrdup(text);

	if (with_source)
		vec_push(options, xstrdup("-S"));
	for (char *rest = copy, *word; (word = strsep(&rest, ", "));) {
		if (*word)
			vec_push(options, xstrdup(word));
	}
}

bool listing_write(struct common *common, struct pp_symbols *symbols,
		   const struct pp_annotation *annotation, struct pp_listing_options options,
		   const char *objdump_params, struct op_error *err)
{
	const struct pp_output out = pp_output_on(stdout);
	OP_CLEANUP(op_strings_free) op_strings objdump_options = { 0 };
	struct pp_order order = { .long_names = true };
	VEC(const struct pp_symbol_row *) rows = { 0 };
	bool ok = pp_order_parse(&order, "image,sample", err);

	if (objdump_params) {
		/* objdump would look for the sources only where they were compiled. */
		bool leaves_source_to_objdump =
			options.with_source && !options.search->search_dirs.count;

		split_options(objdump_params, leaves_source_to_objdump, &objdump_options);
		options.with_source &= !leaves_source_to_objdump;
		options.objdump_options = &objdump_options;
	}
	pp_symbols_sort(symbols, &common->profile, &order);
	for (size_t i = 0; ok && i < symbols->rows.count; i++) {
		const struct pp_symbol_row *row = &symbols->rows.items[i];

		if (pp_symbol_reaches(&common->profile, symbols, row, common->threshold))
			vec_push(&rows, row);
		if (rows.count && (i + 1 == symbols->rows.count || row[1].image != row->image)) {
			ok = pp_write_assembly(&out, annotation, &options, rows.items, rows.count,
					       err);
			rows.count = 0;
		}
	}
	vec_free(&rows);
	return ok;
}
