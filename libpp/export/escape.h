/* Names as text in other languages. Each takes any bytes, and makes them printable first. */
#ifndef PP_EXPORT_ESCAPE_H
#define PP_EXPORT_ESCAPE_H

#include <stdio.h>

/* For element text and quoted attributes. */
void pp_put_xml(FILE *file, const char *text);

/* With its quotes. It is also safe inside a script element. */
void pp_put_json(FILE *file, const char *text);

#endif
