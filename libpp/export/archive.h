/* The files that a selection's names and lines come from, and where an archive keeps them. */
#ifndef PP_EXPORT_ARCHIVE_H
#define PP_EXPORT_ARCHIVE_H

#include "libpp/model/naming.h"

struct pp_archived {
	char *from;
	char *to; /* below the archive; it never leads outside */
};

typedef VEC(struct pp_archived) pp_archive_list;

/* Appends the binaries, their debug files and, if asked, the sources; each destination once. */
void pp_archive_list_files(pp_archive_list *list, struct pp_profile *profile,
			   const struct pp_naming *naming, bool with_sources);
void pp_archive_list_add(pp_archive_list *list, const char *from, const char *to);
void pp_archive_list_free(pp_archive_list *list);

/* With its modification time, by which OProfile's sessions know a binary. */
bool pp_archive_copy(const struct pp_archived *file, const char *archive, struct op_error *err);

#endif
