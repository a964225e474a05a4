#include "libop/base/escape.h"

#include "libop/base/text.h"

void op_put_xml(FILE *file, const char *text)
{
	static const char special[] = "<>&\"'";
	static const char *const entities[] = { "&lt;", "&gt;", "&amp;", "&quot;", "&#39;" };
	OP_AUTO_FREE char *printable = op_printable(text);

	for (const char *c = printable; *c; c++) {
		const char *found = strchr(special, *c);

		if (found)
			fputs(entities[found - special], file);
		else
			fputc(*c, file);
	}
}

void op_put_json(FILE *file, const char *text)
{
	OP_AUTO_FREE char *printable = op_printable(text);

	fputc('"', file);
	for (const char *c = printable; *c; c++) {
		if (*c == '<')
			fputs("\\u003c", file);
		else if (*c == '"' || *c == '\\')
			fprintf(file, "\\%c", *c);
		else
			fputc(*c, file);
	}
	fputc('"', file);
}

void op_put_xml_attribute(FILE *file, const char *name, const char *value)
{
	fprintf(file, " %s=\"", name);
	op_put_xml(file, value);
	fputc('"', file);
}
