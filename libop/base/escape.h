/* Names as text in other languages. Each takes any bytes, and makes them printable first. */
#ifndef OP_BASE_ESCAPE_H
#define OP_BASE_ESCAPE_H

#include <stdio.h>

/* For element text and quoted attributes. */
void op_put_xml(FILE *file, const char *text);

/* With its quotes. It is also safe inside a script element. */
void op_put_json(FILE *file, const char *text);

/* With a space before it. */
void op_put_xml_attribute(FILE *file, const char *name, const char *value);

#endif
