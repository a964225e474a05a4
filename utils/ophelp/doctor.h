/* ophelp --doctor: what works on this machine, and the smallest change that would improve it. */
#ifndef UTILS_OPHELP_DOCTOR_H
#define UTILS_OPHELP_DOCTOR_H

#include "libop/events/machine.h"

void doctor_print(const struct op_event_machine *machine);

#endif
