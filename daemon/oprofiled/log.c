#include "daemon/oprofiled/log.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "libcli/cli.h"

bool log_open(const struct db_dir *dir, struct op_error *err)
{
	OP_AUTO_CLOSE int fd =
		openat(dir->samples_fd, LOG_NAME,
		       O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return op_fail_errno(err, "cannot write %s/samples/" LOG_NAME, dir->path);
	if (!S_ISREG(status.st_mode) || status.st_nlink != 1)
		return op_fail(err, "%s/samples/" LOG_NAME " is not a plain file; remove it",
			       dir->path);
	fflush(stdout);
	return (dup2(fd, STDOUT_FILENO) >= 0 && dup2(fd, STDERR_FILENO) >= 0) ||
	       op_fail_errno(err, "dup2");
}

void log_event(const char *what)
{
	struct tm local = { 0 };
	char date[64];

	localtime_r(&(time_t){ time(NULL) }, &local);
	strftime(date, sizeof(date), "%a %b %e %T %Y", &local);
	fprintf(stderr, "oprofiled %s %s\n", what, date);
}

void log_statistics(const struct db_run *run)
{
	OP_CLEANUP(op_strings_free) op_strings losses = { 0 };

	log_event("statistics");
	fprintf(stderr, "Nr. samples: %" PRIu64 "\nNr. samples lost: %" PRIu64 "\n", run->samples,
		db_run_lost_samples(run));
	db_run_describe_losses(run, &losses);
	vec_each(loss, &losses)
		cli_say("%s", *loss);
}
