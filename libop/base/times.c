#include "libop/base/times.h"

#include <libiberty/safe-ctype.h>
#include <stdio.h>

#include "libop/base/text.h"

#define SECOND INT64_C(1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define FOR_EVER (DAY * 365 * 10000)
#define DATE_LENGTH 11

bool op_duration_parse(const char *text, int64_t *ms)
{
	static const struct {
		const char *names;
		int64_t ms;
	} units[] = { { "ms", 1 },
		      { ",s,sec,secs,second,seconds", SECOND },
		      { "m,min,mins,minute,minutes", MINUTE },
		      { "h,hour,hours", HOUR },
		      { "d,day,days", DAY },
		      { "w,week,weeks", 7 * DAY } };
	double total = 0;

	do {
		OP_AUTO_FREE char *digits = xstrndup(text, strspn(text, "0123456789."));
		char *end;
		double number = strtod(digits, &end);
		size_t length = 0, unit = 0;

		text += strlen(digits);
		for (text += strspn(text, " "); ISALPHA(text[length]);)
			length++;

		OP_AUTO_FREE char *name = xstrndup(text, length);

		while (unit < ARRAY_SIZE(units) && !op_names_contain(units[unit].names, name))
			unit++;
		/* It is months to systemd, and may be meant for a size. */
		if (!strcmp(name, "M"))
			return false;
		if (end == digits || *end || unit == ARRAY_SIZE(units) || (!length && total > 0))
			return false;
		total += number * (double)units[unit].ms;
		text += length + strspn(text + length, " ");
	} while (*text);
	*ms = (int64_t)(OP_MIN(total, (double)FOR_EVER) + 0.5);
	return total < (double)FOR_EVER;
}

/* One end of a range. */
struct instant {
	int64_t ms;
	int64_t length_ms; /* of what it names when it stands alone: a day, a minute; 0: all that
			      follows */
	bool is_relative;
	bool lacks_date;
	struct tm local;
};

static int64_t local_ms(struct tm local, int days_later)
{
	local.tm_mday += days_later;
	local.tm_isdst = -1;
	return (int64_t)mktime(&local) * SECOND;
}

static struct tm midnight_of(int64_t ms)
{
	struct tm local = { 0 };

	localtime_r(&(time_t){ (time_t)(ms / SECOND) }, &local);
	local.tm_hour = local.tm_min = local.tm_sec = 0;
	return local;
}

/* A slice is a second at least, so nothing is lost. */
static const char *skip_fraction(const char *text)
{
	if (text && (*text == '.' || *text == ',') && ISDIGIT(text[1]))
		return text + 1 + strspn(text + 1, "0123456789");
	return text;
}

static const char *take_clock(const char *text, struct instant *instant)
{
	const char *end_of_day = op_skip_prefix(text, "24:00");
	const char *rest = end_of_day ?: strptime(text, "%H:%M", &instant->local);
	bool has_seconds = rest && *rest == ':';

	if (end_of_day)
		instant->local.tm_hour = 24;
	instant->length_ms = has_seconds ? SECOND : MINUTE;
	return has_seconds ? skip_fraction(strptime(rest, ":%S", &instant->local)) : rest;
}

/* Returns what follows the date, or `text` if there is none; NULL if there is no such day. */
static const char *take_date(const char *text, int64_t now_ms, struct instant *instant)
{
	struct tm date = { 0 }, checked;
	const char *rest = strptime(text, "%Y-%m-%d", &date);
	bool is_yesterday = !strncasecmp(text, "yesterday", strlen("yesterday"));

	instant->local = rest ? date : midnight_of(now_ms);
	checked = instant->local;
	if (rest)
		return timegm(&checked) != -1 && checked.tm_mday == date.tm_mday ? rest : NULL;
	instant->local.tm_mday -= is_yesterday;
	instant->lacks_date = !is_yesterday && strncasecmp(text, "today", strlen("today")) != 0;
	return text + (instant->lacks_date ? 0 : strlen(is_yesterday ? "yesterday" : "today"));
}

static bool parse_calendar(const char *text, int64_t now_ms, struct instant *instant)
{
	const char *rest = take_date(text, now_ms, instant);
	struct tm zone = { 0 };

	if (rest && !*rest && !instant->lacks_date)
		instant->length_ms = local_ms(instant->local, 1) - local_ms(instant->local, 0);
	else if (rest)
		rest = take_clock(rest + (!instant->lacks_date && strchr("Tt _", *rest)), instant);
	if (!rest)
		return false;
	instant->ms = local_ms(instant->local, 0);
	if (!*rest)
		return true;
	rest = instant->lacks_date ? NULL : strptime(rest, "%z", &zone);
	instant->ms = ((int64_t)timegm(&instant->local) - zone.tm_gmtoff) * SECOND;
	return rest && !*rest;
}

static bool parse_instant(const char *text, int64_t now_ms, struct instant *instant)
{
	if (!strcasecmp(text, "now"))
		text = "-0";
	if (!*text || !strchr("+-@", *text))
		return parse_calendar(text, now_ms, instant);
	if (!op_duration_parse(text + 1, &instant->ms))
		return false;
	instant->is_relative = *text == '+';
	instant->ms = *text == '-' ? now_ms - instant->ms : instant->ms;
	return true;
}

/* A time of day is the last one that has been; as an end, the first after the start. */
static void give_dates(struct instant *from, struct instant *until, int64_t now_ms)
{
	if (from->lacks_date && from->ms > now_ms)
		from->ms = local_ms(from->local, -1);
	if (!until->lacks_date)
		return;

	bool follows_start = from->ms && !from->is_relative;
	struct tm local = midnight_of(follows_start ? from->ms : now_ms);

	local.tm_hour = until->local.tm_hour;
	local.tm_min = until->local.tm_min;
	local.tm_sec = until->local.tm_sec;
	until->ms = local_ms(local, 0);
	if (follows_start ? until->ms < from->ms : until->ms > now_ms)
		until->ms = local_ms(local, follows_start ? 1 : -1);
}

bool op_time_range_parse(const char *text, int64_t now_ms, struct op_time_range *range,
			 struct op_error *err)
{
	OP_AUTO_FREE char *copy = xstrdup(text);
	char *dots = strstr(copy, "..");
	struct instant from = { 0 }, until = { FOR_EVER };

	if (dots)
		*dots = '\0';

	const char *first = op_trim(copy), *last = dots ? op_trim(dots + 2) : "";

	if ((!*first && !*last) || (*first && !parse_instant(first, now_ms, &from)) ||
	    (*last && !parse_instant(last, now_ms, &until)))
		return op_fail(err,
			       "time:%s is no time or range; write it like -10m, 03:10..03:15, "
			       "2026-01-31T03:10..03:15 or +2s..+5s",
			       text);
	give_dates(&from, &until, now_ms);
	/* With a length, a time that is shorter than a slice still takes the open one. */
	if (!dots && *first == '-')
		until.ms = now_ms + SECOND;
	if (!dots && from.length_ms)
		until.ms = from.ms + from.length_ms;
	*range = (struct op_time_range){ { from.ms, until.ms },
					 from.is_relative,
					 until.is_relative };
	return from.is_relative != until.is_relative || from.ms < until.ms ||
	       op_fail(err, "time:%s does not end after it begins; put the earlier time first",
		       text);
}

struct op_span op_time_range_from(const struct op_time_range *range, int64_t run_start_ms)
{
	return (struct op_span){ range->span.from_ms + (range->from_is_relative ? run_start_ms : 0),
				 range->span.until_ms +
					 (range->until_is_relative ? run_start_ms : 0) };
}

bool op_span_takes(struct op_span range, struct op_span slice)
{
	int64_t length = slice.until_ms - slice.from_ms, middle = slice.from_ms + length / 2;
	/* A slice is cut a moment after its time, so it hardly touches the next one's range. */
	int64_t slack = OP_MIN(length, range.until_ms - range.from_ms) / 4;

	if (range.until_ms - range.from_ms >= length - length / 8)
		return range.from_ms <= middle && middle < range.until_ms;
	return range.from_ms + slack < slice.until_ms && slice.from_ms < range.until_ms - slack;
}

struct op_span op_span_union(struct op_span a, struct op_span b)
{
	if (!a.until_ms || !b.until_ms)
		return a.until_ms ? a : b;
	return (struct op_span){ OP_MIN(a.from_ms, b.from_ms), OP_MAX(a.until_ms, b.until_ms) };
}

struct op_time_text op_time_text(int64_t ms)
{
	struct op_time_text result = { "" };
	struct tm local = { 0 };

	localtime_r(&(time_t){ (time_t)((ms + SECOND / 2) / SECOND) }, &local);
	strftime(result.text, sizeof(result.text), "%F %T", &local);
	return result;
}

struct op_time_text op_span_text(struct op_span span)
{
	struct op_time_text from = op_time_text(span.from_ms), until = op_time_text(span.until_ms),
			    result;

	snprintf(result.text, sizeof(result.text), "%.30s to %.30s", from.text,
		 until.text + (strncmp(from.text, until.text, DATE_LENGTH) ? 0 : DATE_LENGTH));
	return result;
}
