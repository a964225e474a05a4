#include "utils/opcontrol/driver.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "libop/base/file.h"
#include "libop/base/process.h"
#include "libop/oprofilefs.h"

#define MODULE_DIR "/sys/module/oprofile"

/* cron's and a plain su's PATH have no sbin. */
#define MODPROBE "/sbin/modprobe"

static bool run_modprobe(struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings words = { 0 };

	if (access("/proc/modules", F_OK))
		return op_fail(err, "this kernel loads no modules");
	op_list_split(MODPROBE ",-q,oprofile", &words);

	int status = op_run(&words, NULL);

	if (status < 0)
		return op_fail_errno(err, MODPROBE);
	return !status || op_fail(err, "\"modprobe oprofile\" fails");
}

static bool mount_driver(void)
{
	return !mount("nodev", OP_DRIVER_DIR, "oprofilefs", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL);
}

bool driver_load(struct op_error *err)
{
	if (op_driver_is_mounted())
		return true;
	if (!op_is_directory(MODULE_DIR) && !run_modprobe(err))
		return false;
	return (op_make_dirs(OP_DRIVER_DIR, 0755) && mount_driver()) ||
	       op_fail_errno(err, "cannot mount " OP_DRIVER_DIR);
}

bool driver_unload(struct op_error *err)
{
	while (op_driver_is_mounted()) {
		if (umount(OP_DRIVER_DIR))
			return op_fail(err,
				       "cannot unmount " OP_DRIVER_DIR
				       ": %s; end what has its files open",
				       strerror(errno));
	}
	if (!op_is_directory(MODULE_DIR))
		return true;
	fputs("Unloading oprofile module\n", stderr);
	return !syscall(SYS_delete_module, "oprofile", O_NONBLOCK) ||
	       op_fail(err, "cannot unload oprofile.ko: %s; is oprofilefs mounted elsewhere too?",
		       strerror(errno));
}
