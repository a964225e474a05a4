/* What the path of a classic sample file says. */
#ifndef DB_CLASSIC_PATH_H
#define DB_CLASSIC_PATH_H

#include "libdb/data.h"

/* A name that the path has no room for, such as the kind of a file, is still to be filled in. */
struct db_classic_path {
	struct db_image_key application;
	struct db_image_key image;  /* for arcs, the caller */
	struct db_image_key callee; /* its name is NULL unless the file holds arcs */
	const char *event;
	uint64_t count;
	uint64_t unit_mask;
	uint32_t tgid;
	uint32_t tid;
	uint32_t cpu;
};

/* `text` is the path from the session down. It is changed, and the names point into it. */
bool db_classic_path_parse(char *text, struct db_classic_path *path);

#endif
