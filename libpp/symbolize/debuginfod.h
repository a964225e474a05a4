/* Files by build ID from the servers in DEBUGINFOD_URLS, through elfutils' client and its cache. */
#ifndef PP_SYMBOLIZE_DEBUGINFOD_H
#define PP_SYMBOLIZE_DEBUGINFOD_H

#include "libop/base/error.h"
#include "libop/base/image_id.h"

enum pp_fetch {
	PP_FETCH_EXECUTABLE,
	PP_FETCH_DEBUG,
};

/* The path of the cached file, for the caller to free; or NULL, at once if no server is named. */
char *pp_debuginfod_fetch(const struct op_image_id *id, enum pp_fetch what,
			  const struct op_notifier *notifier);

#endif
