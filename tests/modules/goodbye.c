// SPDX-License-Identifier: GPL-2.0
/* The same module under other names, to take the first one's place in memory. */
#define heavy other_heavy
#define light other_light
#include "helloworld.c"
