/* Which of opreport's options go together, and which imply --symbols. */
#ifndef PP_OPREPORT_COMBINATION_H
#define PP_OPREPORT_COMBINATION_H

#include "pp/opreport/request.h"

bool opreport_check_combination(struct opreport *report, struct op_error *err);

#endif
