#include "libdb/classic/cpu_types.h"

#include "libop/base/memory.h"

#define NONE (-1)
#define TIMER_NUMBER 4

static const struct {
	const char *name;
	int old_number;
	int new_number;
	const char *label;
} cpus[] = {
	{ "i386/ppro", 0, 0, "Pentium Pro" },
	{ "i386/pii", 1, 1, "PII" },
	{ "i386/piii", 2, 2, "PIII" },
	{ "i386/athlon", 3, 3, "Athlon" },
	{ "timer", 4, 4, "CPU with timer interrupt" },
	{ "rtc", 5, NONE, "CPU with RTC device" },
	{ "i386/p4", 6, 5, "P4 / Xeon" },
	{ "ia64/ia64", 7, NONE, "IA64" },
	{ "ia64/itanium", 8, NONE, "Itanium" },
	{ "ia64/itanium2", 9, NONE, "Itanium 2" },
	{ "x86-64/hammer", 10, 6, "AMD64 processors" },
	{ "i386/p4-ht", 11, 7, "P4 / Xeon with 2 hyper-threads" },
	{ "alpha/ev4", 12, NONE, "Alpha EV4" },
	{ "alpha/ev5", 13, NONE, "Alpha EV5" },
	{ "alpha/pca56", 14, NONE, "Alpha PCA56" },
	{ "alpha/ev6", 15, NONE, "Alpha EV6" },
	{ "alpha/ev67", 16, 8, "Alpha EV67" },
	{ "i386/p6_mobile", 17, 9, "Pentium M (P6 core)" },
	{ "arm/xscale1", 18, 10, "ARM/XScale PMU1" },
	{ "arm/xscale2", 19, 11, "ARM/XScale PMU2" },
	{ "ppc64/power4", 20, 12, "ppc64 POWER4" },
	{ "ppc64/power5", 21, 13, "ppc64 POWER5" },
	{ "ppc64/power5+", 22, 14, "ppc64 POWER5+" },
	{ "ppc64/970", 23, 15, "ppc64 970" },
	{ "mips/20K", 24, 16, "MIPS 20K" },
	{ "mips/24K", 25, 17, "MIPS 24K" },
	{ "mips/25K", 26, 18, "MIPS 25K" },
	{ "mips/34K", 27, 19, "MIPS 34K" },
	{ "mips/5K", 28, 20, "MIPS 5K" },
	{ "mips/r10000", 29, 21, "MIPS R10000" },
	{ "mips/r12000", 30, 22, "MIPS R12000" },
	{ "mips/rm7000", 31, 23, "QED RM7000" },
	{ "mips/rm9000", 32, 24, "PMC-Sierra RM9000" },
	{ "mips/sb1", 33, 25, "Sibyte SB1" },
	{ "mips/vr5432", 34, 26, "NEC VR5432" },
	{ "mips/vr5500", 35, 27, "NEC VR5500" },
	{ "ppc/e500", 36, 28, "e500" },
	{ "ppc/e500v2", 37, 29, "e500v2" },
	{ "i386/core", 38, 30, "Core Solo / Duo" },
	{ "ppc/7450", 39, 31, "PowerPC G4" },
	{ "i386/core_2", 40, 32, "Core 2" },
	{ "ppc64/power6", 41, 33, "ppc64 POWER6" },
	{ "ppc64/970MP", 42, 34, "ppc64 970MP" },
	{ "ppc64/cell-be", 43, NONE, "ppc64 Cell Broadband Engine" },
	{ "x86-64/family10", 44, 35, "AMD64 family10" },
	{ "ppc64/pa6t", 45, NONE, "ppc64 PA6T" },
	{ "arm/mpcore", 46, 36, "ARM 11MPCore" },
	{ "arm/armv6", 47, 37, "ARM V6 PMU" },
	{ "ppc64/power5++", 48, 38, "ppc64 POWER5++" },
	{ "ppc/e300", 49, 39, "e300" },
	{ "avr32", 50, NONE, "AVR32" },
	{ "arm/armv7", 51, 40, "ARM Cortex-A8" },
	{ "i386/arch_perfmon", 52, 41, "Intel Architectural Perfmon" },
	{ "x86-64/family11h", 53, 42, "AMD64 family11h" },
	{ "ppc64/power7", 54, 43, "ppc64 POWER7" },
	{ "ppc64/ibm-compat-v1", 55, NONE, "ppc64 compat version 1" },
	{ "i386/core_i7", 56, 44, "Intel Core/i7" },
	{ "i386/atom", 57, 45, "Intel Atom" },
	{ "mips/loongson2", 58, 46, "Loongson2" },
	{ "i386/nehalem", 59, 47, "Intel Nehalem microarchitecture" },
	{ "arm/armv7-ca9", 60, 48, "ARM Cortex-A9" },
	{ "mips/74K", 61, 49, "MIPS 74K" },
	{ "mips/1004K", 62, 50, "MIPS 1004K" },
	{ "x86-64/family12h", 63, 51, "AMD64 family12h" },
	{ "x86-64/family14h", 64, 52, "AMD64 family14h" },
	{ "x86-64/family15h", 65, 53, "AMD64 family15h" },
	{ "i386/westmere", 66, 54, "Intel Westmere microarchitecture" },
	{ "arm/armv7-scorpion", 67, 55, "ARMv7 Scorpion" },
	{ "arm/armv7-scorpionmp", 68, 56, "ARMv7 ScorpionMP" },
	{ "i386/sandybridge", 69, 57, "Intel Sandy Bridge microarchitecture" },
	{ "tile/tile64", 70, 58, "TILE64" },
	{ "tile/tilepro", 71, 59, "TILEPro" },
	{ "tile/tilegx", 72, 60, "TILE-GX" },
	{ "s390/z10", 73, 61, "IBM System z10" },
	{ "s390/z196", 74, 62, "IBM zEnterprise z196" },
	{ "i386/ivybridge", 75, 63, "Intel Ivy Bridge microarchitecture" },
	{ "arm/armv7-ca5", 76, 64, "ARM Cortex-A5" },
	{ "arm/armv7-ca7", 77, 65, "ARM Cortex-A7" },
	{ "arm/armv7-ca15", 78, 66, "ARM Cortex-A15" },
	{ "i386/haswell", 79, 67, "Intel Haswell microarchitecture" },
	{ "s390/zEC12", 80, 68, "IBM zEnterprise EC12" },
	{ "x86-64/generic", 81, 69, "AMD64 generic" },
	{ "ppc64/architected_events_v1", 82, 70, "IBM Power Architected Events V1" },
	{ "ppc64/power8", 83, 71, "ppc64 POWER8" },
	{ "ppc/e500mc", NONE, 72, "e500mc" },
	{ "ppc/e6500", NONE, 73, "e6500" },
	{ "i386/silvermont", NONE, 74, "Intel Silvermont microarchitecture" },
	{ "arm/armv7-krait", NONE, 75, "ARMv7 Krait" },
	{ "arm/armv8-xgene", NONE, 76, "APM X-Gene" },
	{ "i386/broadwell", NONE, 77, "Intel Broadwell microarchitecture" },
	{ "arm/armv8-ca57", NONE, 78, "ARM Cortex-A57" },
	{ "arm/armv8-ca53", NONE, 79, "ARM Cortex-A53" },
	{ "i386/skylake", NONE, 80, "Intel Skylake microarchitecture" },
	{ "i386/goldmont", NONE, 81, "Intel Goldmont microarchitecture" },
	{ "i386/goldmontplus", NONE, 82, "Intel Goldmont Plus microarchitecture" },
	{ "s390/z13", NONE, 83, "IBM z13" },
	{ "arm/armv7-ca17", NONE, 84, "ARM Cortex-A17" },
	{ "ppc64/power9", NONE, 85, "ppc64 POWER9" },
	{ "i386/knightslanding", NONE, 86, "Intel Knights Landing" },
	{ "arm/armv8-thunderx2", NONE, 87, "Cavium ThunderX2" },
};

struct db_classic_cpu db_classic_cpu(uint32_t version, uint32_t number)
{
	for (size_t i = 0; i < ARRAY_SIZE(cpus); i++) {
		int known = version < 0x13 ? cpus[i].old_number : cpus[i].new_number;

		if (known != NONE && (uint32_t)known == number)
			return (struct db_classic_cpu){ cpus[i].name, cpus[i].label,
							cpus[i].new_number == NONE
								? TIMER_NUMBER
								: (uint32_t)cpus[i].new_number };
	}
	return (struct db_classic_cpu){ "unknown", "unknown",
					version < 0x13 ? TIMER_NUMBER : number };
}
