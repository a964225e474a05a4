/* opreport's command line. */
#ifndef PP_OPREPORT_OPTIONS_H
#define PP_OPREPORT_OPTIONS_H

#include "pp/opreport/request.h"

bool opreport_parse(struct opreport *report, int argc, char **argv, struct op_error *err);

#endif
