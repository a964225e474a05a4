/* This machine's processors. */
#ifndef OP_CPU_H
#define OP_CPU_H

#include <stdint.h>

#include "libop/base/error.h"
#include "libop/base/vec.h"

#define OP_MAX_CPUS 65536

typedef VEC(int) op_cpu_list;

/* Appends the CPUs of a list in the kernel's form, such as "0,2-3". */
bool op_cpu_list_parse(const char *text, op_cpu_list *cpus, struct op_error *err);
#define OP_CPUS_ONLINE "/sys/devices/system/cpu/online"
#define OP_CPUS_PRESENT "/sys/devices/system/cpu/present"

/* Appends the CPUs of one of those lists. */
bool op_cpus_list(const char *path, op_cpu_list *cpus, struct op_error *err);

struct op_cpu {
	char model[128];
	uint64_t khz; /* 0: not known */
};

void op_cpu_describe(struct op_cpu *cpu);

#endif
