/*
 * Stand-ins for the parts of glibc that load shared libraries, which a static program cannot count
 * on finding. With --enable-static-tools the linker sends calls here; nothing else uses them.
 */
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>

struct group *op_static_getgrnam(const char *name) __asm__("__wrap_getgrnam");
int op_static_getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size,
			 struct passwd **found) __asm__("__wrap_getpwnam_r");
void *op_static_dlopen(const char *path, int flags) __asm__("__wrap_dlopen");

struct group *op_static_getgrnam(const char *name)
{
	FILE *file = fopen("/etc/group", "re");
	struct group *entry;

	if (!file)
		return NULL;
	while ((entry = fgetgrent(file)) && strcmp(entry->gr_name, name) != 0)
		;
	fclose(file);
	return entry;
}

/* For glob's "~user", which we never ask for. */
int op_static_getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size,
			 struct passwd **found)
{
	(void)name, (void)entry, (void)buffer, (void)size;
	*found = NULL;
	return 0;
}

/* For BFD's plugins and libdw's debuginfod client. */
void *op_static_dlopen(const char *path, int flags)
{
	(void)path, (void)flags;
	return NULL;
}
