#include "libpp/symbolize/debuginfod.h"

#include <dlfcn.h>
#include <errno.h>

#include "libop/base/memory.h"

#ifdef HAVE_DEBUGINFOD
#include <elfutils/debuginfod.h>

#define FUNCTION(library, name) ((__typeof__(name) *)dlsym(library, #name))

/* Loaded only when it is needed: with curl and TLS it takes longer than a whole report. */
char *pp_debuginfod_fetch(const struct op_image_id *id, enum pp_fetch what,
			  const struct op_notifier *notifier)
{
	if (!id->size || !*(getenv(DEBUGINFOD_URLS_ENV_VAR) ?: ""))
		return NULL;

	void *library = dlopen(DEBUGINFOD_SONAME, RTLD_LAZY);
	debuginfod_client *client = library ? FUNCTION(library, debuginfod_begin)() : NULL;
	char *path = NULL;

	if (!client) {
		op_notify(notifier,
			  "warning: " DEBUGINFOD_URLS_ENV_VAR " is set, but " DEBUGINFOD_SONAME
			  " cannot be used; install libdebuginfod1");
		return NULL;
	}

	OP_AUTO_CLOSE int fd =
		(what == PP_FETCH_DEBUG ? FUNCTION(library, debuginfod_find_debuginfo)
					: FUNCTION(library, debuginfod_find_executable))(
			client, id->bytes, id->size, &path);

	if (fd < 0 && fd != -ENOENT)
		op_notify(notifier,
			  "warning: the servers in " DEBUGINFOD_URLS_ENV_VAR " failed: %s",
			  strerror(-fd));
	FUNCTION(library, debuginfod_end)(client);
	return fd < 0 ? NULL : path;
}

#else
char *pp_debuginfod_fetch(const struct op_image_id *id, enum pp_fetch what,
			  const struct op_notifier *notifier)
{
	(void)id, (void)what;
	if (*(getenv("DEBUGINFOD_URLS") ?: ""))
		op_notify(notifier, "warning: DEBUGINFOD_URLS is set, but this build cannot use "
				    "it; build with libdebuginfod-dev, and shared libraries");
	return NULL;
}
#endif
