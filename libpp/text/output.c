#include "libpp/text/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define USUAL_WIDTH 80
#define HOT_PERCENT 10
#define WARM_PERCENT 1

struct pp_output pp_output_on(FILE *file)
{
	bool is_terminal = isatty(fileno(file));
	bool refused = *(getenv("NO_COLOR") ?: "") || !strcmp(getenv("TERM") ?: "dumb", "dumb");

	struct winsize size = { 0 };

	if (is_terminal)
		ioctl(fileno(file), TIOCGWINSZ, &size);
	return (struct pp_output){ file, is_terminal, is_terminal && !refused,
				   size.ws_col ?: USUAL_WIDTH };
}

const char *pp_output_heat(const struct pp_output *out, double percent)
{
	if (!out->colour || percent < WARM_PERCENT)
		return "";
	return percent < HOT_PERCENT ? "\033[33m" : "\033[1;31m";
}

const char *pp_output_bold(const struct pp_output *out)
{
	return out->colour ? "\033[1m" : "";
}

const char *pp_output_plain(const char *before)
{
	return *before ? "\033[0m" : "";
}

struct pp_percent_text pp_percent_text(double percent)
{
	struct pp_percent_text result;

	if (percent <= 0)
		snprintf(result.text, sizeof(result.text), "%7d", 0);
	else if (percent <= 0.001)
		snprintf(result.text, sizeof(result.text), "%7.1e", percent);
	else
		snprintf(result.text, sizeof(result.text), "%7.*f", percent < 99.99995 ? 4 : 3,
			 percent);
	return result;
}
