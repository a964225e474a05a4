/* What operf says about the profile, while it runs and at the end. All of it goes to stderr. */
#ifndef OPERF_SUMMARY_H
#define OPERF_SUMMARY_H

#include "utils/command.h"
#include "utils/operf/options.h"

/* Overwrites the terminal's current line. */
void summary_show_progress(const struct db_run *run);
void summary_clear_progress(void);

void summary_print(struct collector *collector, const struct operf_options *options,
		   const struct command *command);

#endif
