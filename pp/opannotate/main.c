/* opannotate: source files or instructions, with their samples in the margin. */
#include <fnmatch.h>

#include "libop/settings/recording.h"
#include "libpp/symbolize/source_file.h"
#include "libpp/text/annotation.h"
#include "pp/common.h"
#include "pp/opannotate/listing.h"

struct opannotate {
	struct common common;
	struct pp_annotation annotation;
	struct pp_source_search search;
	op_strings included_files;
	op_strings excluded_files;
	const char *output_dir;
	bool source;
	bool assembly;
	const char *objdump_params;
};

static void opannotate_free(struct opannotate *annotate)
{
	op_strings_free(&annotate->search.search_dirs);
	op_strings_free(&annotate->search.base_dirs);
	op_strings_free(&annotate->included_files);
	op_strings_free(&annotate->excluded_files);
	common_free(&annotate->common);
}

struct typed {
	const char *search_dirs;
	const char *base_dirs;
	const char *included_files;
	const char *excluded_files;
	const char *context;
};

static bool settle_options(struct opannotate *annotate, const struct typed *typed,
			   struct op_error *err)
{
	uint64_t context = PP_WHOLE_FILE;

	if (!annotate->source && !annotate->assembly)
		return op_fail(err,
			       "say what to annotate: --source (-s), --assembly (-a), or both");
	if (annotate->assembly &&
	    (annotate->output_dir || typed->included_files || typed->excluded_files))
		return op_fail(err, "--output-dir, --include-file and --exclude-file are for "
				    "source files; leave out --assembly");
	if (annotate->objdump_params && !annotate->assembly)
		return op_fail(err, "--objdump-params needs --assembly (-a)");
	if (typed->search_dirs && !annotate->source)
		return op_fail(err, "--search-dirs finds source files; add --source (-s)");
	if (typed->base_dirs && !typed->search_dirs)
		return op_fail(err, "--base-dirs cuts paths for --search-dirs; give that too");
	if (typed->context &&
	    !op_setting_number("--context", typed->context, 1000000, &context, err))
		return false;
	op_list_split(typed->search_dirs ?: "", &annotate->search.search_dirs);
	op_list_split(typed->base_dirs ?: "", &annotate->search.base_dirs);
	op_list_split(typed->included_files ?: "", &annotate->included_files);
	op_list_split(typed->excluded_files ?: "", &annotate->excluded_files);
	annotate->annotation.context = (uint32_t)context;
	annotate->common.select.merge |= PP_MERGE_LIBRARY;
	annotate->common.symbols.details = true;
	annotate->common.symbols.naming.lines = annotate->assembly ? PP_NO_LINES : PP_ALL_LINES;
	annotate->search.archives = &annotate->common.profile.selection.archives;
	annotate->common.symbols.naming.wants_code = annotate->assembly;
	annotate->search.notifier = &cli_notifier;
	return true;
}

static bool parse_words(struct opannotate *annotate, int argc, char **argv, struct op_error *err)
{
	struct typed typed = { 0 };
	/* clang-format off */
	const struct cli_option own[] = {
		{ "source", 's', NULL, "annotate the source", .flag = &annotate->source },
		{ "assembly", 'a', NULL, "annotate the instructions; with -s, amid the source",
		  .flag = &annotate->assembly },
		{ "objdump-params", 0, "OPTIONS", "have objdump disassemble, with these options",
		  .value = &annotate->objdump_params },
		{ "context", 0, "N", "show only lines with samples, and N lines around them",
		  .value = &typed.context },
		{ "output-dir", 'o', "DIR", "write a file for each source below this",
		  .value = &annotate->output_dir },
		{ "search-dirs", 'd', "DIRS", "look for sources below these",
		  .value = &typed.search_dirs },
		{ "base-dirs", 'b', "PREFIXES", "cut these from recorded paths before searching",
		  .value = &typed.base_dirs },
		{ "include-file", 0, "GLOBS", "show only these files", .value = &typed.included_files },
		{ "exclude-file", 0, "GLOBS", "leave out these files", .value = &typed.excluded_files },
		{ 0 },
	};
	/* clang-format on */

	return common_parse(&annotate->common, own, COMMON_ALL, argc, argv, err) &&
	       (annotate->common.cli.answered || settle_options(annotate, &typed, err));
}

/* A glob is tried on the whole path and on each name in it. */
static bool matches_any(const op_strings *globs, const char *path)
{
	vec_each(glob, globs) {
		OP_AUTO_FREE char *names = xstrdup(path);

		if (!fnmatch(*glob, path, 0))
			return true;
		for (char *rest = names, *name; (name = strsep(&rest, "/"));) {
			if (*name && !fnmatch(*glob, name, 0))
				return true;
		}
	}
	return false;
}

static bool is_shown(const struct opannotate *annotate, const struct pp_source *source)
{
	return pp_counts_reach(&annotate->common.profile, source->counts,
			       annotate->annotation.totals, annotate->common.threshold) &&
	       !matches_any(&annotate->excluded_files, source->path) &&
	       (!annotate->included_files.count ||
		matches_any(&annotate->included_files, source->path));
}

/* The text comes first, so that its lines keep their numbers. */
static bool write_to_directory(const struct opannotate *annotate, const struct pp_source *source,
			       const struct pp_source_file *file, struct op_error *err)
{
	OP_AUTO_FREE char *path = concat(annotate->output_dir, file->path, NULL);
	OP_AUTO_FREE char *directory = xstrndup(path, (size_t)(lbasename(path) - path));
	struct stat existing;

	if (!stat(path, &existing) && existing.st_dev == file->status.st_dev &&
	    existing.st_ino == file->status.st_ino)
		return op_fail(err, "%s is the source itself; choose another --output-dir", path);

	FILE *stream = op_make_dirs(directory, 0777) ? fopen(path, "we") : NULL;

	if (!stream)
		return op_fail_errno(err, "cannot write %s", path);

	const struct pp_output out = { .file = stream };

	if (pp_write_source_text(&out, &annotate->annotation, source, &file->text))
		fputc('\n', stream);
	pp_write_source_header(&out, &annotate->annotation, source);
	pp_write_banner(&out, &annotate->annotation);

	bool failed = ferror(stream);

	return (!fclose(stream) && !failed) || op_fail_errno(err, "cannot write %s", path);
}

static bool write_sources(struct opannotate *annotate, const pp_sources *sources,
			  struct op_error *err)
{
	const struct pp_output out = pp_output_on(stdout);
	bool is_line_open = false;

	if (!annotate->output_dir)
		pp_write_banner(&out, &annotate->annotation);
	vec_each(source, sources) {
		OP_CLEANUP(pp_source_file_free) struct pp_source_file file = { 0 };

		if (!is_shown(annotate, source))
			continue;

		bool found = pp_source_file_load(
			&file, (struct pp_source_name){ source->path, source->archive },
			source->binary_mtime, &annotate->search);

		if (!annotate->output_dir) {
			fputs(is_line_open ? "\n" : "", stdout);
			pp_write_source_header(&out, &annotate->annotation, source);
			is_line_open = pp_write_source_text(&out, &annotate->annotation, source,
							    found ? &file.text : NULL);
		} else if (found && !write_to_directory(annotate, source, &file, err)) {
			return false;
		}
	}
	return true;
}

static char *describe_mode(const struct opannotate *annotate)
{
	const struct common *common = &annotate->common;
	OP_AUTO_FREE char *limit =
		op_format("Output %s with at least %g%% of the samples\n",
			  annotate->assembly ? "symbols" : "files", common->threshold);

	if (annotate->assembly)
		return concat("Output annotated assembly listing with samples\n",
			      common->has_threshold ? limit : "", NULL);
	return concat("Output annotated source file with samples\n",
		      common->has_threshold ? limit : "Output all files\n", NULL);
}

/* Else a listing of the few lines that there are would pass for the whole profile. */
static void warn_of_missing_lines(const pp_sources *sources, uint64_t total)
{
	uint64_t missing = total;

	vec_each(source, sources)
		missing -= source->counts[0];
	if (missing > total / 2)
		cli_say("warning: %.0f%% of the samples are in code without lines, such as JIT "
			"code or "
			"what was built without -g; opreport -l -g shows which",
			pp_percent(missing, total));
}

static bool annotate_sources(struct opannotate *annotate, const struct pp_symbols *symbols,
			     struct op_error *err)
{
	OP_CLEANUP(pp_sources_free) pp_sources sources = { 0 };

	pp_sources_build(&sources, &annotate->common.profile, symbols, &annotate->search);
	if (sources.count) {
		warn_of_missing_lines(&sources, symbols->totals[0]);
		return write_sources(annotate, &sources, err);
	}
	cli_say("warning: none of the sampled code has debug information; build it with -g, or "
		"install its debug package");
	return true;
}

static bool run(struct opannotate *annotate, struct op_error *err)
{
	struct common *common = &annotate->common;
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };
	OP_AUTO_FREE char *mode = describe_mode(annotate);
	struct pp_listing_options listing = { annotate->source, NULL, &annotate->search,
					      &common->symbols.naming };

	if (!common_load(common, &common->cli.operands, &common->profile, err) ||
	    !pp_symbols_build(&symbols, &common->profile, &common->symbols, err))
		return false;
	annotate->annotation =
		(struct pp_annotation){ &common->profile, symbols.totals, common->command_line,
					mode, annotate->annotation.context };

	bool written = annotate->assembly ? listing_write(common, &symbols, &annotate->annotation,
							  listing, annotate->objdump_params, err)
					  : annotate_sources(annotate, &symbols, err);

	if (annotate->search.unreadable)
		cli_say("warning: %zu source file%s could not be read; --search-dirs and "
			"--base-dirs find sources that have moved",
			annotate->search.unreadable, op_plural(annotate->search.unreadable));
	return written;
}

int main(int argc, char **argv)
{
	OP_CLEANUP(opannotate_free) struct opannotate annotate = { 0 };

	struct op_error err;
	bool ok = parse_words(&annotate, argc, argv, &err) &&
		  (annotate.common.cli.answered || run(&annotate, &err));

	return cli_finish(ok, &err);
}
