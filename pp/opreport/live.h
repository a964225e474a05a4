/* opreport --live: the busiest functions of the last few seconds, drawn anew every second. */
#ifndef PP_OPREPORT_LIVE_H
#define PP_OPREPORT_LIVE_H

#include "pp/opreport/request.h"

/* Until the key q or a signal. */
bool live_run(struct opreport *report, struct op_error *err);

#endif
