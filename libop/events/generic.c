#include "libop/events/generic.h"

#include <libiberty/safe-ctype.h>
#include <linux/perf_event.h>

#include "libop/base/memory.h"

#define SOFTWARE(name) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define HARDWARE(name) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name
#define READS(cache, result)                                                                 \
	PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
				    PERF_COUNT_HW_CACHE_RESULT_##result << 16

/* Default counts are prime, so that sampling does not fall into step with a loop. */
/* clang-format off */
static const struct op_generic_event events[] = {
	{ { OP_TIMER_NAME, "cpu-clock" },
	  "CPU time by the kernel's timer; the count is in nanoseconds",
	  SOFTWARE(CPU_CLOCK), 50000, 0 },
	{ { OP_CYCLES_NAME, "CPU_CLK_UNHALTED", "CYCLES", "GLOBAL_POWER_EVENTS", "PM_RUN_CYC" },
	  "Clock cycles when not halted", HARDWARE(CPU_CYCLES), 6000, 0 },
	{ { "INST_RETIRED", "INSTRUCTIONS", "RETIRED_INSTRUCTIONS" },
	  "Instructions completed", HARDWARE(INSTRUCTIONS), 6000, 2000003 },
	{ { "CACHE_REFERENCES" },
	  "Accesses to the last-level cache", HARDWARE(CACHE_REFERENCES), 500, 100003 },
	{ { "CACHE_MISSES" },
	  "Misses in the last-level cache", HARDWARE(CACHE_MISSES), 500, 10007 },
	{ { "BRANCH_INSTRUCTIONS", "BRANCHES" },
	  "Branches completed", HARDWARE(BRANCH_INSTRUCTIONS), 3000, 400009 },
	{ { "BRANCH_MISSES" },
	  "Branches mispredicted", HARDWARE(BRANCH_MISSES), 500, 10007 },
	{ { "BUS_CYCLES" }, "Bus cycles", HARDWARE(BUS_CYCLES), 6000, 100003 },
	{ { "REF_CYCLES" },
	  "Cycles at the nominal clock rate", HARDWARE(REF_CPU_CYCLES), 6000, 2000003 },
	{ { "STALLED_CYCLES_FRONTEND" },
	  "Cycles in which no instruction was issued",
	  HARDWARE(STALLED_CYCLES_FRONTEND), 6000, 2000003 },
	{ { "STALLED_CYCLES_BACKEND" },
	  "Cycles in which no instruction completed",
	  HARDWARE(STALLED_CYCLES_BACKEND), 6000, 2000003 },
	{ { "L1_DCACHE_LOADS" },
	  "Reads of the level 1 data cache", READS(L1D, ACCESS), 3000, 1000003 },
	{ { "L1_DCACHE_LOAD_MISSES" },
	  "Reads that missed the level 1 data cache", READS(L1D, MISS), 500, 100003 },
	{ { "L1_ICACHE_LOAD_MISSES" },
	  "Fetches that missed the level 1 instruction cache", READS(L1I, MISS), 500, 100003 },
	{ { "LLC_LOADS" }, "Reads of the last-level cache", READS(LL, ACCESS), 500, 100003 },
	{ { "LLC_LOAD_MISSES" },
	  "Reads that missed the last-level cache", READS(LL, MISS), 500, 10007 },
	{ { "DTLB_LOAD_MISSES" }, "Reads that missed the data TLB", READS(DTLB, MISS), 500, 10007 },
	{ { "ITLB_LOAD_MISSES" },
	  "Fetches that missed the instruction TLB", READS(ITLB, MISS), 500, 10007 },
	{ { "TASK_CLOCK" },
	  "CPU time by the task's own clock; the count is in nanoseconds",
	  SOFTWARE(TASK_CLOCK), 50000, 0 },
	{ { "PAGE_FAULTS", "faults" }, "Page faults", SOFTWARE(PAGE_FAULTS), 1, 13 },
	{ { "MINOR_FAULTS" },
	  "Page faults served from memory", SOFTWARE(PAGE_FAULTS_MIN), 1, 13 },
	{ { "MAJOR_FAULTS" }, "Page faults that read a disk", SOFTWARE(PAGE_FAULTS_MAJ), 1, 1 },
	{ { "CONTEXT_SWITCHES", "cs" },
	  "Switches away from a task, seen in kernel mode", SOFTWARE(CONTEXT_SWITCHES), 1, 1 },
	{ { "CPU_MIGRATIONS", "migrations" },
	  "Moves of a task to another CPU, seen in kernel mode", SOFTWARE(CPU_MIGRATIONS), 1, 1 },
	{ { "ALIGNMENT_FAULTS" },
	  "Unaligned accesses that the kernel mended", SOFTWARE(ALIGNMENT_FAULTS), 1, 1 },
	{ { "EMULATION_FAULTS" },
	  "Instructions that the kernel emulated", SOFTWARE(EMULATION_FAULTS), 1, 1 },
};
/* clang-format on */

const struct op_generic_event *op_generic_events(size_t *count)
{
	*count = ARRAY_SIZE(events);
	return events;
}

static int folded(char c)
{
	return c == '-' ? '_' : TOUPPER(c);
}

static bool same_name(const char *a, const char *b)
{
	for (; *a && folded(*a) == folded(*b); a++, b++)
		;
	return !*a && !*b;
}

const struct op_generic_event *op_generic_event_find(const char *name, const char **spelling)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		for (const char *const *known = events[i].names; *known; known++) {
			if (same_name(name, *known)) {
				*spelling = *known;
				return &events[i];
			}
		}
	}
	return NULL;
}
