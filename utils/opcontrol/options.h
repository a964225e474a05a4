/* opcontrol's command line: one action, and settings to lay over the saved ones. */
#ifndef UTILS_OPCONTROL_OPTIONS_H
#define UTILS_OPCONTROL_OPTIONS_H

#include "daemon/control/shared_options.h"
#include "libcli/cli.h"

enum action {
	ACTION_INIT,
	ACTION_START_DAEMON,
	ACTION_START,
	ACTION_DUMP,
	ACTION_STOP,
	ACTION_SHUTDOWN,
	ACTION_RESET,
	ACTION_SAVE,
	ACTION_DEINIT,
	ACTION_LIST_EVENTS,
	ACTION_STATUS,
	ACTION_SETUP, /* none but to save the settings */
};

/* As they were typed; NULL if they were not. */
struct typed_settings {
	op_strings events;
	const char *preset;
	const char *frequency;
	const char *source;
	const char *separate;
	struct shared_options shared;
	const char *images;
	const char *vmlinux;
	bool no_vmlinux;
	const char *kernel_range;
	const char *session_dir;
	const char *buffers[3];
};

struct opcontrol_options {
	struct cli cli;
	enum action action;
	const char *save_name;
	const char *verbose;
	struct typed_settings typed;
	bool changes_settings;
	bool replaces_daemon; /* as Android's --quick and --timer do */
};

bool opcontrol_options_parse(struct opcontrol_options *options, int argc, char **argv,
			     struct op_error *err);
void opcontrol_options_free(struct opcontrol_options *options);

#endif
