/* A profile specification. Its words are ANDed and the items of a list ORed; an empty list is any.
 */
#ifndef PP_SPEC_H
#define PP_SPEC_H

#include "libop/events/table.h"
#include "libpp/select/image_pattern.h"

typedef VEC(uint64_t) pp_numbers;

struct pp_spec {
	op_strings archives; /* real paths */
	op_strings sessions;
	op_strings excluded_sessions;
	pp_image_patterns either; /* bare words: the application or the binary */
	pp_image_patterns applications;
	pp_image_patterns binaries;
	pp_image_patterns excluded;
	op_strings cgroups;
	op_strings events;
	struct op_event_table event_table; /* loaded if there are any */
	pp_numbers counts;
	pp_numbers unit_masks;
	pp_numbers tgids;
	pp_numbers tids;
	pp_numbers cpus;
	bool has_time;
	struct op_time_range time;
	uint64_t slice;
};

bool pp_spec_parse(struct pp_spec *spec, const op_strings *words, struct op_error *err);
void pp_spec_free(struct pp_spec *spec);

/* What the specification makes of one image, as an application and as a binary. */
struct pp_image_verdict {
	bool named_bare;
	bool fits_as_application;
	bool fits_as_binary;
};

struct pp_image_verdict pp_spec_judge_image(const struct pp_spec *spec, struct pp_locator *locator,
					    const struct db_image_key *image);

static inline bool pp_verdicts_select(struct pp_image_verdict application,
				      struct pp_image_verdict binary)
{
	return application.fits_as_application && binary.fits_as_binary &&
	       (application.named_bare || binary.named_bare);
}

/* A timer that stood in for a cycle event also answers to that event's name and count. */
bool pp_spec_selects_event(const struct pp_spec *spec, const struct op_event *event);
bool pp_spec_selects_context(const struct pp_spec *spec, const struct db_context *context);

/* Appends the sessions that it names, each once. None is an error. */
bool pp_spec_sessions(const struct pp_spec *spec, op_strings *names, struct op_error *err);

static inline bool pp_session_is_path(const char *name)
{
	return name[0] == '.' || name[0] == '/';
}

#endif
