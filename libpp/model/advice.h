/* When much of a profile has no names: which files want symbols, and how to get them. */
#ifndef PP_MODEL_ADVICE_H
#define PP_MODEL_ADVICE_H

#include "libpp/model/profile.h"

/* `nameless` is the samples without a name, by image. */
void pp_advise_on_names(const struct pp_profile *profile, const uint64_t *nameless, uint64_t total,
			const struct op_notifier *notifier);

#endif
