#include "pp/opreport/live.h"

#include <inttypes.h>
#include <libiberty/safe-ctype.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include "libdb/session/tail.h"
#include "libdb/stacks.h"
#include "libop/base/process.h"
#include "libpp/select/explain.h"

#define LOOKS_A_SECOND 5
#define ENTER_SCREEN "\033[?1049h\033[?25l\033[?7l"
#define LEAVE_SCREEN "\033[?7h\033[?25h\033[?1049l"
#define HOME "\033[H"
#define CLEAR_LINE_END "\033[K"
#define CLEAR_REST "\033[J"
#define USUAL_HEIGHT 24

struct live {
	struct opreport *report;
	struct pp_spec spec;
	struct db_tail tail;
	VEC(struct db_data) seconds; /* a ring */
	uint64_t elapsed;
	struct op_error warning; /* the last one */
	int signal_fd;
};

static void live_free(struct live *live)
{
	vec_each(second, &live->seconds)
		db_data_free(second);
	vec_free(&live->seconds);
	db_tail_close(&live->tail);
	pp_spec_free(&live->spec);
	op_close_at(&live->signal_fd);
}

static void keep_warning(void *context, const char *text)
{
	op_error_set(&((struct live *)context)->warning, "%s", text);
}

static void write_table(struct live *live, const struct pp_output *out,
			const struct db_data *recent)
{
	struct common *common = &live->report->common;
	const struct op_notifier notifier = { keep_warning, live };
	struct pp_select_options select = common->select;
	struct pp_symbol_options options = common->symbols;
	OP_CLEANUP(pp_profile_free) struct pp_profile profile = { 0 };
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };
	struct op_error err;

	select.instead = recent;
	options.naming.notifier = &notifier;
	if (!pp_select(&profile.selection, &live->spec, &select, NULL, &err)) {
		live->warning = err;
		return;
	}
	pp_profile_init(&profile);
	if (!pp_symbols_build(&symbols, &profile, &options, &err)) {
		live->warning = err;
		return;
	}
	pp_symbols_sort(&symbols, &profile, &live->report->order);
	pp_write_symbols(out, &profile, &symbols, &live->report->style);
}

static char *compose(struct live *live, struct pp_output out)
{
	OP_CLEANUP(db_data_free) struct db_data recent = { 0 };
	uint64_t samples = 0;
	char *text;
	size_t size;

	vec_each(second, &live->seconds)
		db_data_merge(&recent, second);
	vec_each(image, &recent.images)
		samples += db_image_samples(image);
	vec_each(run, &recent.runs) {
		run->covered = (struct op_span){ 0 };
		if (db_run_lost_samples(run))
			op_error_set(&live->warning,
				     "warning: the recording has lost %" PRIu64 " samples",
				     db_run_lost_samples(run));
	}
	out.file = open_memstream(&text, &size);
	if (!out.file)
		xmalloc_failed(BUFSIZ);
	fprintf(out.file, "%s  %" PRIu64 " samples in the last %" PRIu64 " s%s\n",
		op_time_text(op_unix_ms()).text, samples,
		OP_MIN(live->elapsed, live->seconds.count), out.is_terminal ? "  (q quits)" : "");
	if (samples)
		write_table(live, &out, &recent);
	else if (live->elapsed)
		fputs("No samples. Is the recording running, and the work too?\n", out.file);
	fclose(out.file);
	return text;
}

static void draw(struct live *live)
{
	const struct pp_output out = pp_output_on(stdout);
	OP_AUTO_FREE char *text = compose(live, out);
	OP_AUTO_FREE char *warning = op_printable(live->warning.text);
	struct winsize size = { 0 };
	char *rest = text;

	if (!out.is_terminal) {
		printf("%s%s%s\n", text, warning, *warning ? "\n" : "");
	} else {
		ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
		fputs(HOME, stdout);
		for (int line = 1; line < (size.ws_row ?: USUAL_HEIGHT) && rest && *rest; line++)
			printf(CLEAR_LINE_END "%s\n", strsep(&rest, "\n"));
		printf(CLEAR_REST "%s", warning);
	}
	fflush(stdout);
	*live->warning.text = '\0';
}

/* Returns whether to go on. */
static bool wait_a_little(const struct live *live, bool has_keys)
{
	struct pollfd fds[] = { { live->signal_fd, POLLIN, 0 },
				{ has_keys ? STDIN_FILENO : -1, POLLIN, 0 } };
	char key = 0;

	poll(fds, ARRAY_SIZE(fds), 1000 / LOOKS_A_SECOND);
	if (fds[1].revents && read(STDIN_FILENO, &key, 1) != 1)
		return false;
	return !fds[0].revents && TOLOWER(key) != 'q' && !ferror(stdout);
}

static void follow(struct live *live, bool has_keys)
{
	OP_CLEANUP(db_data_free) struct db_data news = { 0 };
	uint64_t start = op_monotonic_ns();

	if (isatty(STDOUT_FILENO))
		draw(live);
	while (wait_a_little(live, has_keys)) {
		db_tail_read(&live->tail, &news);
		if ((op_monotonic_ns() - start) / OP_NS_PER_S <= live->elapsed)
			continue;

		struct db_data *slot = &live->seconds.items[live->elapsed++ % live->seconds.count];

		db_data_free(slot);
		db_data_take(slot, &news);
		draw(live);
	}
}

static void follow_on_screen(struct live *live)
{
	struct termios usual, raw;
	bool has_keys = !tcgetattr(STDIN_FILENO, &usual);

	raw = usual;
	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	raw.c_cc[VSUSP] = _POSIX_VDISABLE;
	if (has_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &raw);
	fputs(ENTER_SCREEN, stdout);
	follow(live, has_keys);
	fputs(LEAVE_SCREEN, stdout);
	if (has_keys)
		tcsetattr(STDIN_FILENO, TCSANOW, &usual);
}

bool live_run(struct opreport *report, struct op_error *err)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGQUIT, SIGHUP };
	struct common *common = &report->common;
	OP_CLEANUP(live_free) struct live live = { report, .signal_fd = -1 };

	if (!pp_spec_parse(&live.spec, &common->cli.operands, err))
		return false;
	if (live.spec.has_time || live.spec.slice || live.spec.archives.count ||
	    live.spec.sessions.count > 1)
		return op_fail(err,
			       "--live follows one session as it is recorded; leave out time:, "
			       "slice: and archive:, and set the seconds with --window");

	OP_AUTO_FREE char *path = pp_session_path(&live.spec, &common->select, &common->notifier);

	if (!db_tail_open(&live.tail, path, err)) {
		pp_explain_unreadable(path, err);
		return false;
	}
	vec_extend(&live.seconds, (size_t)report->window_seconds);
	live.signal_fd = op_signals_catch(caught, ARRAY_SIZE(caught), NULL);
	if (isatty(STDOUT_FILENO))
		follow_on_screen(&live);
	else
		follow(&live, false);
	return true;
}
