/* The part of a function's name that is the same in another build or run. */
#ifndef PP_MODEL_LASTING_H
#define PP_MODEL_LASTING_H

#include "libpp/model/profile.h"

/*
 * "f" of "f.isra.0", "f()" of "f() [clone .cold]", and "JS:f app.js" of "JS:*f /src/app.js:4:14".
 * It is pooled.
 */
const char *pp_lasting_name(struct pp_profile *profile, const char *name);

#endif
