/* Where text goes. A pipe gets the classic layout, which scripts parse; a terminal gets a kinder
 * one. */
#ifndef PP_OUTPUT_H
#define PP_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct pp_output {
	FILE *file;
	bool is_terminal;
	bool colour;
	size_t width; /* of a terminal */
};

struct pp_output pp_output_on(FILE *file);

/* Escape sequences to put before some text, and after it; "" where there is no colour. */
const char *pp_output_heat(const struct pp_output *out, double percent);
const char *pp_output_bold(const struct pp_output *out);
const char *pp_output_plain(const char *before);

/* Returned by value, so that it can be used inside a call. */
struct pp_percent_text {
	char text[32];
};

/* Seven characters wide. */
struct pp_percent_text pp_percent_text(double percent);

#endif
