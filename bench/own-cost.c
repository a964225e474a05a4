/*
 * usage: own-cost COMMAND...
 * Prints the wall time, CPU time and peak memory of COMMAND without those of its children, which
 * wait4 would add. Both are read as it exits, while /proc still has them.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double peak_megabytes(pid_t pid)
{
	char line[256];
	double kilobytes = 0;

	snprintf(line, sizeof(line), "/proc/%d/status", pid);

	FILE *status = fopen(line, "r");

	while (fgets(line, sizeof(line), status) && sscanf(line, "VmHWM: %lf", &kilobytes) != 1)
		;
	fclose(status);
	return kilobytes * 1024 / 1e6;
}

static void become(char **command)
{
	int null = open("/dev/null", O_WRONLY);

	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	ptrace(PTRACE_TRACEME, 0, 0, 0);
	execvp(command[0], command);
	_exit(127);
}

int main(int argc, char **argv)
{
	double start = seconds(CLOCK_MONOTONIC);
	pid_t pid = argc > 1 ? fork() : -1;
	clockid_t clock;
	int status = -1;

	if (!pid)
		become(argv + 1);
	while (waitpid(pid, &status, 0) == pid && WIFSTOPPED(status)) {
		long signal = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);

		if (status >> 16 == PTRACE_EVENT_EXIT && !clock_getcpuclockid(pid, &clock))
			printf("%f %f %f\n", seconds(CLOCK_MONOTONIC) - start, seconds(clock),
			       peak_megabytes(pid));
		ptrace(PTRACE_SETOPTIONS, pid, 0, PTRACE_O_TRACEEXIT);
		ptrace(PTRACE_CONT, pid, 0, signal);
	}
	return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
