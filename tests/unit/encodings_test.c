/* Our encodings against libpfm4's and the kernel's, and CPUs that only a made-up sysfs has. */
#include "libop/events/libpfm.h"
#include "libop/events/lookup.h"
#include "libop/events/preset.h"
#include "tests/unit/unit.h"
#include <errno.h>
#include <inttypes.h>

/* After the kernel's header, whose place it would take. */
#include <perfmon/pfmlib_perf_event.h>

#define DEVICES "sys/bus/event_source/devices/"
#define MACHINE(name, ...)                \
	OP_CLEANUP(op_event_machine_free) \
	struct op_event_machine name = machine_with((struct op_event_machine){ true, __VA_ARGS__ })

static struct op_event_machine machine_with(struct op_event_machine machine)
{
	struct op_error err;

	assert_true(op_event_table_load(&machine.table, &err));
	return machine;
}

static struct op_event look_up(const struct op_event_machine *machine, const char *text)
{
	struct op_event event = { 0 };
	struct op_event_spec spec;
	struct op_error err;

	if (!op_event_spec_parse(text, &spec, &err) ||
	    !op_event_look_up(machine, &spec, &event, &err))
		fail_msg("%s", err.text);
	return event;
}

/* Returns whether libpfm4 takes that mask alone. */
static bool agrees_with_libpfm(const struct op_native_event *native, const char *mask)
{
	OP_AUTO_FREE char *text = op_format("%s::%s%s%s", native->pmu, native->event.name,
					    mask ? ":" : "", mask ?: "");
	struct perf_event_attr attr = { .size = sizeof(attr) };
	bool is_valid =
		pfm_get_os_event_encoding(
			text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT,
			&(pfm_perf_encode_arg_t){ &attr, .size = sizeof(pfm_perf_encode_arg_t) }) ==
		PFM_SUCCESS;
	struct op_event ours = native->event;
	struct op_error err;

	assert_int_equal(op_libpfm_encode(native, mask ?: "0", &ours, &err), is_valid);
	if (is_valid &&
	    (ours.type != attr.type || ours.config != attr.config || ours.config1 != attr.config1))
		fail_msg("%s is %llx, not %" PRIx64, text, attr.config, ours.config);
	return is_valid;
}

static void every_mask_of_intel_and_amd_models_is_encoded_as_libpfm4_does(UNUSED_STATE)
{
	static const char *const models[] = { "core",
					      "nhm",
					      "wsm",
					      "snb",
					      "hsw",
					      "skl",
					      "icx",
					      "spr",
					      "amd64_k8_revf",
					      "amd64_fam15h_interlagos",
					      "amd64_fam17h_zen2",
					      "amd64_fam19h_zen4" };

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		OP_CLEANUP(op_native_events_free) op_native_events natives = { 0 };
		size_t valid = 0;

		op_libpfm_events_load(&natives, models[i]);
		vec_each(native, &natives) {
			valid += !native->masks.count && agrees_with_libpfm(native, NULL);
			vec_each(mask, &native->masks)
				valid += agrees_with_libpfm(native, mask->name);
		}
		if (valid < 100)
			fail_msg("%s has only %zu encodings", models[i], valid);
	}
}

/* The codes that Linux gives its generic events on these CPUs, as its sysfs shows them. */
static void known_events_have_the_kernels_codes(UNUSED_STATE)
{
	static const struct {
		const char *cpu, *text;
		uint64_t config;
	} cases[] = {
		{ "i386/skylake", "LONGEST_LAT_CACHE:0:0x41", 0x412e },
		{ "i386/skylake", "longest_lat_cache:0:reference", 0x4f2e },
		{ "i386/haswell", "BR_MISP_RETIRED:0:all_branches", 0x00c5 },
		{ "spr", "INST_RETIRED:0:any_p", 0x00c0 },
		{ "i386/nehalem", "CPU_CLK_UNHALTED:0:thread_p", 0x003c },
		{ "amd64_fam19h_zen3", "CYCLES_NOT_IN_HALT", 0x0076 },
		{ "amd64_fam17h_zen2", "RETIRED_BRANCH_INSTRUCTIONS", 0x00c2 },
		{ "x86-64/family10", "RETIRED_MISPREDICTED_BRANCH_INSTRUCTIONS", 0x00c3 },
		{ "arm/armv7-ca9", "L1D_CACHE_REFILL", 0x03 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		MACHINE(machine, .cpu_type = cases[i].cpu);
		struct op_event event = look_up(&machine, cases[i].text);

		assert_int_equal(event.type, PERF_TYPE_RAW);
		assert_int_equal(event.config, cases[i].config);
	}
}

static void portable_and_old_names_have_the_kernels_numbers(UNUSED_STATE)
{
	MACHINE(machine, .root = ".");

	assert_int_equal(look_up(&machine, "branch-misses").config, PERF_COUNT_HW_BRANCH_MISSES);
	assert_int_equal(look_up(&machine, "LLC_MISSES:6000:0x41").config,
			 PERF_COUNT_HW_CACHE_MISSES);
	assert_int_equal(look_up(&machine, "cs").config, PERF_COUNT_SW_CONTEXT_SWITCHES);
	assert_int_equal(look_up(&machine, "dTLB-store-misses").config,
			 PERF_COUNT_HW_CACHE_DTLB | PERF_COUNT_HW_CACHE_OP_WRITE << 8 |
				 PERF_COUNT_HW_CACHE_RESULT_MISS << 16);
	assert_int_equal(look_up(&machine, "DATA_CACHE_MISSES").type, PERF_TYPE_HW_CACHE);
}

static void a_cpu_that_only_the_kernel_knows_has_its_events_and_raw_codes(UNUSED_STATE)
{
	MACHINE(machine, .root = ".");

	put_text_file(DEVICES "cpu/type", "4\n");
	put_text_file(DEVICES "cpu/format/event", "config:0-7,32-35\n");
	put_text_file(DEVICES "cpu/format/umask", "config:8-15\n");
	put_text_file(DEVICES "cpu/format/inv", "config:23\n");
	put_text_file(DEVICES "cpu/format/ldlat", "config1:0-15\n");
	put_text_file(DEVICES "cpu/events/mem-loads", "event=0x1cd,umask=0x2,inv,ldlat=3\n");
	assert_int_equal(look_up(&machine, "MEM_LOADS").config, 0x1008002cd);
	assert_int_equal(look_up(&machine, "mem-loads").config1, 3);
	assert_int_equal(look_up(&machine, "r01c2").config, 0x1c2);
	assert_int_equal(look_up(&machine, "0x11").type, PERF_TYPE_RAW);
}

static void an_event_of_both_kinds_of_core_has_both_encodings(UNUSED_STATE)
{
	MACHINE(machine, .root = ".");

	put_text_file(DEVICES "cpu_core/type", "4\n");
	put_text_file(DEVICES "cpu_atom/type", "10\n");
	put_text_file(DEVICES "cpu_core/format/event", "config:0-7\n");
	put_text_file(DEVICES "cpu_atom/format/event", "config:0-7\n");
	put_text_file(DEVICES "cpu_core/events/mem-stores", "event=0xcd\n");
	put_text_file(DEVICES "cpu_atom/events/mem-stores", "event=0xd0\n");

	struct op_event event = look_up(&machine, "mem-stores");

	assert_true(event.type == 4 && event.config == 0xcd && event.twin_type == 10 &&
		    event.twin_config == 0xd0);
}

static int lacks_generic_misses(uint32_t type, uint64_t config, bool kernel)
{
	(void)kernel;
	return type == PERF_TYPE_HARDWARE && config >= PERF_COUNT_HW_CACHE_REFERENCES ? ENOENT : 0;
}

static void a_preset_takes_what_the_cpu_has_and_names_what_it_lacks(UNUSED_STATE)
{
	MACHINE(machine, .probe = lacks_generic_misses);
	op_event_specs specs = { 0 };
	HEARD(heard);

	assert_true(op_preset_expand(&machine, "memory", &specs, &heard.notifier, &heard.last));
	assert_string_equal(specs.items[2].name, "LLC_LOAD_MISSES");
	assert_false(op_preset_expand(&machine, "branch", &specs, NULL, &heard.last));
	assert_has(heard.last.text, "needs BRANCH_MISSES, which this CPU cannot count");
	vec_free(&specs);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		unit_test_in_dir(every_mask_of_intel_and_amd_models_is_encoded_as_libpfm4_does),
		unit_test_in_dir(known_events_have_the_kernels_codes),
		unit_test_in_dir(portable_and_old_names_have_the_kernels_numbers),
		unit_test_in_dir(a_cpu_that_only_the_kernel_knows_has_its_events_and_raw_codes),
		unit_test_in_dir(an_event_of_both_kinds_of_core_has_both_encodings),
		unit_test_in_dir(a_preset_takes_what_the_cpu_has_and_names_what_it_lacks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
