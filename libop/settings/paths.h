/* Where sessions and settings are by default. configure sets OP_SESSION_DIR and OP_SETTINGS_DIR. */
#ifndef OP_PATHS_H
#define OP_PATHS_H

#include <stdlib.h>

#define OP_LOCAL_SESSION_DIR "oprofile_data"

static inline const char *op_settings_dir(void)
{
	return secure_getenv("OPROFILE_SETTINGS_DIR") ?: OP_SETTINGS_DIR;
}

#endif
