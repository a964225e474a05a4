/* How addresses shall be turned into names. */
#ifndef PP_MODEL_NAMING_H
#define PP_MODEL_NAMING_H

#include "libpp/model/profile.h"
#include "libpp/symbolize/demangle.h"
#include "libpp/symbolize/symbolizer.h"

struct pp_naming {
	op_strings search_dirs;
	enum pp_demangling demangling;
	enum pp_line_detail lines;
	bool inlines;
	bool across_builds; /* stacks get the names by which two builds are paired */
	bool wants_code;    /* for a listing */
	const struct op_notifier *notifier;
	const struct op_notifier *tracer; /* hears where each image was found; may be NULL */
};

static inline struct pp_finder pp_finder_for(const struct pp_profile *profile,
					     const struct pp_naming *naming)
{
	const __typeof__(profile->selection.data.runs) *runs = &profile->selection.data.runs;

	return (struct pp_finder){ .roots = &profile->selection.roots,
				   .search_dirs = &naming->search_dirs,
				   .session_dirs = &profile->selection.session_dirs,
				   .notifier = naming->notifier,
				   .kernel_release = (naming->lines != PP_NO_LINES ||
						      naming->inlines || naming->wants_code) &&
								     runs->count
							     ? runs->items[runs->count - 1].kernel
							     : NULL };
}

/* Demangled, printable and pooled. */
static inline const char *pp_shown_name(struct pp_profile *profile, const struct pp_naming *naming,
					const char *mangled)
{
	OP_AUTO_FREE char *plain = pp_demangle(mangled, naming->demangling);

	return pp_profile_printable(profile, plain);
}

#endif
