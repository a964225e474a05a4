#include "libop/cpu.h"

#include <stdio.h>
#include <sys/utsname.h>

#include "libop/base/file.h"
#include "libop/base/text.h"

#define CPU_DIR "/sys/devices/system/cpu"
#define NOMINAL_STEP_KHZ 50000

static bool add_range(char *range, op_cpu_list *cpus)
{
	const char *first_text = strsep(&range, "-");
	uint64_t first, last;

	if (!op_parse_u64(first_text, 10, &first) ||
	    !op_parse_u64(range ? range : first_text, 10, &last) || first > last ||
	    last >= OP_MAX_CPUS)
		return false;
	for (uint64_t cpu = first; cpu <= last; cpu++)
		vec_push(cpus, (int)cpu);
	return true;
}

bool op_cpu_list_parse(const char *text, op_cpu_list *cpus, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings ranges = { 0 };

	op_list_split(text, &ranges);
	vec_each(range, &ranges) {
		if (!add_range(*range, cpus))
			return op_fail(err, "\"%s\" is not a list of CPUs; write it like 0,2-3",
				       text);
	}
	return true;
}

bool op_cpus_list(const char *path, op_cpu_list *cpus, struct op_error *err)
{
	OP_AUTO_FREE char *text = op_read_text(path);

	if (!text)
		return op_fail_errno(err, "cannot list the CPUs (is /sys mounted?): %s", path);
	return op_cpu_list_parse(text, cpus, err);
}

/*
 * On x86 "cpu MHz" differs from one reading to the next, and default counts that followed it would
 * make each run of a session a new event. Half the BogoMIPS is the nominal speed, to a few kHz.
 */
static uint64_t nominal_khz(double bogomips)
{
	return (uint64_t)(bogomips * 500 / NOMINAL_STEP_KHZ + 0.5) * NOMINAL_STEP_KHZ;
}

static void read_cpuinfo_line(char *line, struct op_cpu *cpu)
{
	const char *key = op_trim(strsep(&line, ":"));

	if (!line)
		return;
	if (!strcmp(key, "model name") || !strcmp(key, "cpu model") || !strcmp(key, "cpu"))
		snprintf(cpu->model, sizeof(cpu->model), "%s", op_trim(line));
	else if (!strcmp(key, "cpu MHz") || !strcmp(key, "clock"))
		cpu->khz = (uint64_t)(strtod(line, NULL) * 1000);
	else if (!strcmp(key, "bogomips"))
		cpu->khz = nominal_khz(strtod(line, NULL)) ?: cpu->khz;
}

void op_cpu_describe(struct op_cpu *cpu)
{
	struct utsname system;
	char line[256];
	FILE *cpuinfo = fopen("/proc/cpuinfo", "re");

	uname(&system);
	*cpu = (struct op_cpu){ 0 };
	snprintf(cpu->model, sizeof(cpu->model), "%s", system.machine);
	if (cpuinfo) {
		/* The first processor only: the kernel takes its time over each. */
		while (fgets(line, sizeof(line), cpuinfo) && strcmp(line, "\n") != 0)
			read_cpuinfo_line(line, cpu);
		fclose(cpuinfo);
	}
	/* A busy CPU runs near its top speed. */
	cpu->khz = (uint64_t)op_read_number(CPU_DIR "/cpu0/cpufreq/cpuinfo_max_freq",
					    (long long)cpu->khz);
}
