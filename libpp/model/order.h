/* The order of the rows in a symbol report. */
#ifndef PP_ORDER_H
#define PP_ORDER_H

#include "libpp/model/symbols.h"

/* Keys that the user does not name follow in this order. */
enum pp_sort_key {
	PP_SORT_SAMPLE,
	PP_SORT_IMAGE,
	PP_SORT_APPLICATION,
	PP_SORT_SYMBOL,
	PP_SORT_DEBUG,
	PP_SORT_VMA,
	PP_SORT_KEY_COUNT
};

struct pp_order {
	enum pp_sort_key keys[PP_SORT_KEY_COUNT];
	unsigned int named; /* a bit for each key that the user gave */
	bool reverse;
	bool long_names; /* images compare as they are shown */
};

/* Fills in the keys, from a comma list or NULL. */
bool pp_order_parse(struct pp_order *order, const char *list, struct op_error *err);

void pp_symbols_sort(struct pp_symbols *symbols, const struct pp_profile *profile,
		     const struct pp_order *order);

#endif
