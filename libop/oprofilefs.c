#include "libop/oprofilefs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/vfs.h>

#include "kernel/oprofile_abi.h"
#include "libop/base/file.h"
#include "libop/base/text.h"

bool op_driver_is_mounted(void)
{
	struct statfs system;

	return !statfs(OP_DRIVER_DIR, &system) && system.f_type == OPROFILE_FS_MAGIC;
}

bool op_driver_is_timer_only(void)
{
	OP_AUTO_FREE char *type = op_read_text(OP_DRIVER_DIR "/cpu_type");

	return type && !strcmp(type, "timer");
}

bool op_driver_set(const char *name, uint64_t value, struct op_error *err)
{
	OP_AUTO_FREE char *path = concat(OP_DRIVER_DIR "/", name, NULL);
	OP_AUTO_FREE char *text = op_format("%" PRIu64 "\n", value);
	OP_AUTO_CLOSE int fd = open(path, O_WRONLY | O_CLOEXEC);

	return (fd >= 0 && op_write_all(fd, text, strlen(text))) ||
	       op_fail_errno(err, "cannot write %" PRIu64 " to %s", value, path);
}
