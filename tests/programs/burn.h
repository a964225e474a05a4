/* Two functions that burn CPU time in the ratio 3:1. */
#ifndef TESTS_PROGRAMS_BURN_H
#define TESTS_PROGRAMS_BURN_H

/* For this much of the calling thread's CPU time. */
void burn(double seconds);

#endif
