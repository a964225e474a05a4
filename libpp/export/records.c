#include "libpp/export/records.h"

#include <inttypes.h>

#include "libop/base/clock.h"
#include "libop/base/escape.h"
#include "libpp/select/explain.h"

static void put_member(FILE *file, const char *name, const char *text)
{
	fprintf(file, "\"%s\": ", name);
	op_put_json(file, text);
	fputs(", ", file);
}

static void put_run(FILE *file, const struct db_run *run)
{
	fputs("\n  {", file);
	put_member(file, "command", run->command);
	put_member(file, "host", run->host);
	put_member(file, "kernel", run->kernel);
	put_member(file, "machine", run->machine);
	put_member(file, "cpu", run->cpu_model);
	put_member(file, "source", run->source);
	fprintf(file,
		"\"start\": %.3f, \"seconds\": %.3f, \"samples\": %" PRIu64 ", \"lost\": %" PRIu64
		"}",
		op_seconds(run->start_unix_ns), op_seconds(run->duration_ns), run->samples,
		db_run_lost_samples(run));
}

void pp_records_begin(struct pp_records *records, const char *view, const char *const *fields,
		      const struct pp_profile *profile, const op_strings *warnings)
{
	const struct db_data *data = &profile->selection.data;
	struct op_span covered = pp_runs_sum(data).covered;
	FILE *file = records->file;

	records->fields = fields;
	if (!records->is_json) {
		fputs("version", file);
		for (; *fields; fields++)
			fprintf(file, ",%s", *fields);
		fputc('\n', file);
		return;
	}
	fprintf(file, "{\"version\": %d, \"view\": \"%s\",\n\"runs\": [", PP_RECORDS_VERSION, view);
	vec_each(run, &data->runs) {
		fputs(run == data->runs.items ? "" : ",", file);
		put_run(file, run);
	}
	fputs("],\n", file);
	if (covered.until_ms)
		fprintf(file, "\"from\": %.3f, \"until\": %.3f,\n", (double)covered.from_ms / 1000,
			(double)covered.until_ms / 1000);
	fputs("\"warnings\": [", file);
	vec_each(warning, warnings) {
		fputs(warning == warnings->items ? "" : ", ", file);
		op_put_json(file, *warning);
	}
	fputs("],\n\"rows\": [", file);
}

void pp_records_end(struct pp_records *records)
{
	if (records->is_json)
		fputs("\n]}\n", records->file);
}

static void begin_field(struct pp_records *records)
{
	if (!records->is_json && !records->next_field)
		fprintf(records->file, "%d,", PP_RECORDS_VERSION);
	else if (!records->is_json)
		fputc(',', records->file);
	else
		fprintf(records->file, "%s\"%s\": ",
			records->next_field ? ", "
			: records->rows	    ? ",\n  {"
					    : "\n  {",
			records->fields[records->next_field]);
}

static void end_field(struct pp_records *records)
{
	if (records->fields[++records->next_field])
		return;
	fputc(records->is_json ? '}' : '\n', records->file);
	records->next_field = 0;
	records->rows++;
}

/* An apostrophe keeps a spreadsheet from taking the cell for a formula. */
static void put_csv(FILE *file, const char *text)
{
	OP_AUTO_FREE char *printable = op_printable(text);
	char first = printable[strspn(printable, " ")];

	fputs(first && strchr("=+-@'", first) ? "\"'" : "\"", file);
	for (const char *c = printable; *c; c++) {
		if (*c == '"')
			fputc('"', file);
		fputc(*c, file);
	}
	fputc('"', file);
}

void pp_record_text(struct pp_records *records, const char *text)
{
	begin_field(records);
	if (text)
		(records->is_json ? op_put_json : put_csv)(records->file, text);
	else if (records->is_json)
		fputs("null", records->file);
	end_field(records);
}

void pp_record_number(struct pp_records *records, uint64_t number, bool has_value)
{
	if (!has_value) {
		pp_record_text(records, NULL);
		return;
	}
	begin_field(records);
	fprintf(records->file, "%" PRIu64, number);
	end_field(records);
}

void pp_record_real(struct pp_records *records, double number)
{
	begin_field(records);
	fprintf(records->file, "%.4f", number);
	end_field(records);
}
