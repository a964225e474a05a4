/* opannotate: source files with their samples in the margin. */
#include <fnmatch.h>

#include "libop/settings/recording.h"
#include "libpp/symbolize/source_file.h"
#include "libpp/text/annotation.h"
#include "pp/common.h"

/* A library with debug information but no sources here would fill the screen. */
#define MAX_UNREADABLE_WARNINGS 3

struct opannotate {
	struct common common;
	struct pp_annotation annotation;
	struct pp_source_search search;
	op_strings included_files;
	op_strings excluded_files;
	const char *output_dir;
	size_t unreadable;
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
	bool source;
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

	if (!typed->source)
		return op_fail(err, "say what to annotate: --source (-s)");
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
	annotate->common.symbols.naming.lines = PP_ALL_LINES;
	return true;
}

static bool parse_words(struct opannotate *annotate, int argc, char **argv, struct op_error *err)
{
	struct typed typed = { 0 };
	/* clang-format off */
	const struct cli_option own[] = {
		{ "source", 's', NULL, "annotate the source", .flag = &typed.source },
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

static bool read_source(struct opannotate *annotate, const struct pp_source *source,
			struct pp_source_file *file)
{
	struct op_error err;

	if (!pp_source_file_read(file, source->path, &annotate->search, &err)) {
		if (++annotate->unreadable <= MAX_UNREADABLE_WARNINGS)
			cli_say("warning: %s", err.text);
		return false;
	}
	if (source->binary_mtime && (uint64_t)file->status.st_mtime > source->binary_mtime)
		cli_say("warning: %s is newer than the binary that was profiled, so samples may be "
			"beside the wrong lines",
			file->path);
	return true;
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

	pp_write_source_text(&out, &annotate->annotation, source, &file->text);
	pp_write_source_header(&out, &annotate->annotation, source);
	pp_write_banner(&out, &annotate->annotation);

	bool failed = ferror(stream);

	return (!fclose(stream) && !failed) || op_fail_errno(err, "cannot write %s", path);
}

static bool write_sources(struct opannotate *annotate, const pp_sources *sources,
			  struct op_error *err)
{
	const struct pp_output out = pp_output_on(stdout);

	if (!annotate->output_dir)
		pp_write_banner(&out, &annotate->annotation);
	vec_each(source, sources) {
		OP_CLEANUP(pp_source_file_free) struct pp_source_file file = { 0 };

		if (!is_shown(annotate, source))
			continue;

		bool found = read_source(annotate, source, &file);

		if (!annotate->output_dir) {
			pp_write_source_header(&out, &annotate->annotation, source);
			pp_write_source_text(&out, &annotate->annotation, source,
					     found ? &file.text : NULL);
		} else if (found && !write_to_directory(annotate, source, &file, err)) {
			return false;
		}
	}
	if (annotate->unreadable)
		cli_say("warning: %zu source file%s could not be read; --search-dirs and "
			"--base-dirs "
			"find sources that have moved",
			annotate->unreadable, op_plural(annotate->unreadable));
	return true;
}

static char *describe_mode(const struct common *common)
{
	const char *what = "Output annotated source file with samples";

	if (common->has_threshold)
		return op_format("%s\nOutput files with at least %g%% of the samples\n", what,
				 common->threshold);
	return op_format("%s\nOutput all files\n", what);
}

static bool run(struct opannotate *annotate, const op_strings *words, struct op_error *err)
{
	struct common *common = &annotate->common;
	OP_CLEANUP(pp_symbols_free) struct pp_symbols symbols = { 0 };
	OP_CLEANUP(pp_sources_free) pp_sources sources = { 0 };
	OP_AUTO_FREE char *command_line = op_strings_join(words, " ");
	OP_AUTO_FREE char *mode = describe_mode(common);

	if (!common_load(common, err) ||
	    !pp_symbols_build(&symbols, &common->profile, &common->symbols, err))
		return false;
	pp_sources_build(&sources, &common->profile, &symbols);
	if (!sources.count) {
		cli_say("warning: none of the sampled code has debug information; build it with "
			"-g, or "
			"install its debug package");
		return true;
	}
	annotate->annotation =
		(struct pp_annotation){ &common->profile, symbols.totals, command_line, mode,
					annotate->annotation.context };
	return write_sources(annotate, &sources, err);
}

int main(int argc, char **argv)
{
	OP_CLEANUP(opannotate_free) struct opannotate annotate = { 0 };
	const op_strings words = { .items = argv, .count = (size_t)argc };
	struct op_error err;
	bool ok = parse_words(&annotate, argc, argv, &err) &&
		  (annotate.common.cli.answered || run(&annotate, &words, &err));

	return cli_finish(ok, &err);
}
