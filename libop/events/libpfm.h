/* The events that libpfm4 knows. A build without it knows none. */
#ifndef OP_EVENTS_LIBPFM_H
#define OP_EVENTS_LIBPFM_H

#include "libop/events/native.h"

struct op_libpfm_cpu {
	const char *name;
	const char *description;
};

typedef VEC(struct op_libpfm_cpu) op_libpfm_cpus;

void op_libpfm_cpus_list(op_libpfm_cpus *cpus);

/* Of that CPU, or of this machine's if it is NULL. Only the CPU loaded last can be encoded for. */
void op_libpfm_events_load(op_native_events *events, const char *cpu);

/* Fills in the mask and the encoding. `mask` is a name, a number, or "0" for the default. */
bool op_libpfm_encode(const struct op_native_event *native, const char *mask,
		      struct op_event *event, struct op_error *err);

#endif
