/* Two builds of one program that were given two names. */
#ifndef PP_MODEL_RENAMING_H
#define PP_MODEL_RENAMING_H

#include "libpp/model/profile.h"

/*
 * If most samples of each profile are those of a program that the other lacks, gives the old one
 * the new one's path, so that their functions pair, and tells the notifier.
 */
void pp_pair_programs(struct pp_profile *old_profile, const struct pp_profile *profile,
		      const struct op_notifier *notifier);

#endif
