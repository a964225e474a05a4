#include "utils/ophelp/doctor.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <sys/utsname.h>

#include "daemon/kernel/kallsyms.h"
#include "libop/base/file.h"
#include "libop/events/access.h"
#include "libop/events/preset.h"
#include "libop/events/resolve.h"
#include "libop/oprofilefs.h"
#include "libop/settings/recording.h"

/* Findings come in the order of their weight, so the first cure is the one to begin with. */
struct doctor {
	char *first_cure;
};

static void say(struct doctor *doctor, const char *topic, const char *finding, const char *cure)
{
	printf("%-4s %-15s %s\n", cure ? "--" : "ok", topic, finding);
	if (cure)
		printf("%-20s %s\n", "", cure);
	if (cure && !doctor->first_cure)
		doctor->first_cure = xstrdup(cure);
}

static void check_permissions(struct doctor *doctor)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.disabled = 1 };
	OP_AUTO_CLOSE int whole_cpu = op_perf_open(&attr, -1, sched_getcpu());
	int errnum = op_perf_probe(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, false);
	struct op_error err;

	if (errnum) {
		op_perf_explain(errnum, OP_TIMER_NAME, 0, &err);

		char *cure = strstr(err.text, "; ");

		if (cure)
			*cure = '\0';
		say(doctor, "permissions", err.text, cure ? cure + 2 : "run as root");
	} else if (op_perf_probe(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, true)) {
		say(doctor, "permissions", "your own programs, in user mode only",
		    "for kernel time too: sudo sysctl kernel.perf_event_paranoid=1");
	} else if (whole_cpu < 0) {
		say(doctor, "permissions", "your own programs, with their kernel time",
		    "for the whole machine: run as root");
	} else {
		say(doctor, "permissions", "any program, and the whole machine", NULL);
	}
}

static bool take_address(void *address, const struct kallsyms_entry *entry)
{
	*(uint64_t *)address = entry->address;
	return false;
}

static void check_kernel_names(struct doctor *doctor)
{
	uint64_t address = 0;

	kallsyms_read(OP_KALLSYMS, take_address, &address);
	if (address)
		say(doctor, "kernel symbols", "named from " OP_KALLSYMS, NULL);
	else if (access(OP_KALLSYMS, F_OK))
		say(doctor, "kernel symbols", "there is no " OP_KALLSYMS,
		    "give --vmlinux and --kernel-range, or build the kernel with CONFIG_KALLSYMS");
	else
		say(doctor, "kernel symbols", "hidden, so kernel time is one row",
		    op_read_number("/proc/sys/kernel/kptr_restrict", 0) >= 2
			    ? "sudo sysctl kernel.kptr_restrict=1, and run as root"
			    : "run as root");
}

static void check_presets(struct doctor *doctor, const struct op_event_machine *machine)
{
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	op_event_specs specs = { 0 };
	struct op_error ignored;

	op_entries_each(entry, &machine->table, OP_ENTRY_PRESET) {
		if (op_preset_expand(machine, entry->name, &specs, NULL, &ignored))
			vec_push(&names, xstrdup(entry->name));
	}
	vec_free(&specs);

	OP_AUTO_FREE char *list = op_strings_join(&names, ", ");

	say(doctor, "presets", list, NULL);
}

static void check_counters(struct doctor *doctor, const struct op_event_machine *machine)
{
	OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };

	op_machine_native_events(machine, &natives);

	OP_AUTO_FREE char *finding =
		op_format("there, with %zu named events of this CPU's own", natives.count);

	if (machine->has_counters)
		say(doctor, "counters", finding, NULL);
	else
		say(doctor, "counters", "none: the timer and the software events work",
		    "in a virtual machine, pass the PMU through (QEMU: -cpu host); on a board, "
		    "describe it in the device tree");
}

static void check_rate(struct doctor *doctor, const struct op_event_machine *machine)
{
	OP_AUTO_FREE char *finding =
		op_format("up to %" PRIu64 " samples a second and CPU", machine->max_rate);

	say(doctor, "rate", finding,
	    machine->max_rate < OP_DEFAULT_HZ
		    ? "sudo sysctl kernel.perf_event_max_sample_rate=10000"
		    : NULL);
}

static bool is_driver_installed(void)
{
	struct utsname system;

	uname(&system);

	OP_AUTO_FREE char *path = concat("/lib/modules/", system.release, "/modules.dep", NULL);
	OP_CLEANUP(op_bytes_free) op_bytes index = { 0 };

	return op_read_file(AT_FDCWD, path, (size_t)64 << 20, &index) &&
	       strstr((char *)index.items, "/oprofile.ko");
}

/* Nothing needs it but scripts that use its files, so its absence asks for no cure. */
static void check_driver(struct doctor *doctor)
{
	say(doctor, "driver",
	    op_driver_is_mounted()	    ? "mounted at " OP_DRIVER_DIR
	    : is_driver_installed()	    ? "installed; opcontrol --init loads it"
	    : access("/proc/modules", F_OK) ? "this kernel loads no modules; perf_events is used"
					    : "not installed; perf_events is used",
	    NULL);
}

void doctor_print(const struct op_event_machine *machine)
{
	struct doctor doctor = { 0 };

	check_permissions(&doctor);
	check_kernel_names(&doctor);
	check_rate(&doctor, machine);
	check_counters(&doctor, machine);
	check_presets(&doctor, machine);
	check_driver(&doctor);
	if (doctor.first_cure)
		printf("\nThe smallest improvement: %s\n", doctor.first_cure);
	else
		puts("\nEverything works.");
	free(doctor.first_cure);
}
