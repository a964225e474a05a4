#include "libpp/model/order.h"

static const char *const key_names[PP_SORT_KEY_COUNT] = { "sample", "image", "app-name",
							  "symbol", "debug", "vma" };

bool pp_order_parse(struct pp_order *order, const char *list, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	size_t count = 0;

	op_list_split(list ?: "", &names);
	vec_each(name, &names) {
		enum pp_sort_key key = 0;

		while (key < PP_SORT_KEY_COUNT && strcasecmp(*name, key_names[key]) != 0)
			key++;
		if (key == PP_SORT_KEY_COUNT)
			return op_fail(
				err,
				"cannot sort by \"%s\"; choose from sample, image, app-name, "
				"symbol, debug and vma",
				*name);
		if (!(order->named & 1U << key))
			order->keys[count++] = key;
		order->named |= 1U << key;
	}
	for (enum pp_sort_key key = 0; key < PP_SORT_KEY_COUNT; key++) {
		if (!(order->named & 1U << key))
			order->keys[count++] = key;
	}
	return true;
}

struct sorting {
	const struct pp_profile *profile;
	const struct pp_order *order;
};

static int compare_images(const struct sorting *sorting, uint32_t left, uint32_t right)
{
	const struct pp_image *a = &sorting->profile->images.items[left];
	const struct pp_image *b = &sorting->profile->images.items[right];

	if (a == b)
		return 0;
	return (sorting->order->long_names ? 0 : strcmp(a->short_name, b->short_name))
		       ?: strcmp(a->name, b->name);
}

static int compare_by(const struct sorting *sorting, enum pp_sort_key key,
		      const struct pp_symbol_row *a, const struct pp_symbol_row *b)
{
	switch (key) {
	case PP_SORT_SAMPLE:
		return pp_counts_compare(sorting->profile, b->counts, a->counts);
	case PP_SORT_IMAGE:
		return compare_images(sorting, a->image, b->image);
	case PP_SORT_APPLICATION:
		return compare_images(sorting, a->application, b->application);
	case PP_SORT_SYMBOL:
		return strcmp(a->name, b->name);
	case PP_SORT_DEBUG:
		return strcmp(a->symbol.line.file ?: "", b->symbol.line.file ?: "")
			       ?: OP_COMPARE(a->symbol.line.number, b->symbol.line.number);
	default:
		return OP_COMPARE(a->symbol.vma, b->symbol.vma);
	}
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct sorting *sorting = context;
	int result = 0;

	for (size_t i = 0; i < PP_SORT_KEY_COUNT && !result; i++)
		result = compare_by(sorting, sorting->order->keys[i], a, b);
	return sorting->order->reverse ? -OP_COMPARE(result, 0) : result;
}

void pp_symbols_sort(struct pp_symbols *symbols, const struct pp_profile *profile,
		     const struct pp_order *order)
{
	struct sorting sorting = { profile, order };

	vec_sort_with(&symbols->rows, compare_rows, &sorting);
}
