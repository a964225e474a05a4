// SPDX-License-Identifier: GPL-2.0
#define perf_event_create_kernel_counter hooked_create
#define perf_event_release_kernel hooked_release
#include "session.c"
