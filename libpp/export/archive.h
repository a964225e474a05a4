/* The files that a selection's names and lines come from, and where an archive keeps them. */
#ifndef PP_EXPORT_ARCHIVE_H
#define PP_EXPORT_ARCHIVE_H

#include "libpp/model/naming.h"

struct pp_archived {
	char *from;
	char *to; /* below the archive; it never leads outside */
};

typedef VEC(struct pp_archived) pp_archive_list;

struct pp_archive_options {
	const struct pp_naming *naming;
	bool with_sources;
	const char
		*shared_tree; /* the archive, if it has sessions that stay and need their files */
};

/*
 * Appends the binaries, their debug files and, if asked, the sources; each destination once. It is
 * an error if two builds can be kept only at one path.
 */
bool pp_archive_list_files(pp_archive_list *list, struct pp_profile *profile,
			   const struct pp_archive_options *options, struct op_error *err);
void pp_archive_list_add(pp_archive_list *list, const char *from, const char *to);
void pp_archive_list_free(pp_archive_list *list);

/* With its modification time, by which OProfile's sessions know a binary. */
bool pp_archive_copy(const struct pp_archived *file, const char *archive, struct op_error *err);

#endif
