/* oparchive: sessions with all that they need, as a tree that reports the same on any machine. */
#include "libdb/session/writer.h"
#include "libop/base/file.h"
#include "libpp/export/archive.h"
#include "pp/common.h"

struct oparchive {
	struct common common;
	const char *destination;
	bool only_list;
	bool with_sources;
	pp_archive_list files;
};

static void list_session_files(struct oparchive *program, const struct pp_selection *selection)
{
	static const char *const extras[] = { "/abi", "/samples/operf.log",
					      "/samples/oprofiled.log" };
	OP_CLEANUP(op_strings_free) op_strings paths = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(extras); i++) {
		OP_AUTO_FREE char *from = concat(selection->session_dirs.items[0], extras[i], NULL);
		OP_AUTO_FREE char *to = concat(PP_ARCHIVE_SESSION_DIR, extras[i], NULL);

		if (!access(from, R_OK))
			pp_archive_list_add(&program->files, from, to);
	}
	/* The samples are written anew, so these are listed but not copied. */
	vec_each(session, &selection->session_paths)
		op_list_files(*session, &paths);
	for (size_t i = 0; program->only_list && i < paths.count; i++)
		pp_archive_list_add(&program->files, paths.items[i], paths.items[i]);
}

static bool write_session(const struct oparchive *program, struct pp_selection *selection,
			  const char *name, struct op_error *err)
{
	OP_AUTO_FREE char *session_dir = concat(program->destination, PP_ARCHIVE_SESSION_DIR, NULL);
	OP_AUTO_FREE char *path = db_session_path(session_dir, name);

	vec_each(source, &selection->session_paths) {
		if (pp_is_same_file(*source, path))
			return op_fail(
				err, "%s is the session itself; choose another --output-directory",
				path);
	}
	return db_session_write(session_dir, name, &selection->data, err);
}

static bool add_session(struct oparchive *program, const char *session, struct op_error *err)
{
	struct common *common = &program->common;
	OP_CLEANUP(pp_profile_free) struct pp_profile profile = { 0 };
	OP_AUTO_FREE char *real = lrealpath(session);

	common->select.only_session = session;
	if (!common_load(common, &common->cli.operands, &profile, err))
		return false;
	pp_archive_list_files(&program->files, &profile, &common->symbols.naming,
			      program->with_sources);
	list_session_files(program, &profile.selection);
	return program->only_list ||
	       write_session(program, &profile.selection,
			     pp_session_is_path(session) ? lbasename(real) : session, err);
}

static bool run(struct oparchive *program, struct op_error *err)
{
	struct common *common = &program->common;
	OP_CLEANUP(pp_spec_free) struct pp_spec spec = { 0 };
	OP_CLEANUP(op_strings_free) op_strings sessions = { 0 };

	if (!program->only_list && (!program->destination || !*program->destination ||
				    pp_is_same_file(program->destination, "/")))
		return op_fail(err, "give a directory other than / with --output-directory (-o), "
				    "or use --list-files");
	common->select.any_axes = common->select.wants_calls = true;
	if (!pp_spec_parse(&spec, &common->cli.operands, err) ||
	    !pp_spec_sessions(&spec, &sessions, err))
		return false;
	vec_each(session, &sessions) {
		if (!add_session(program, *session, err))
			return false;
	}
	vec_each(file, &program->files) {
		OP_AUTO_FREE char *shown = op_printable(file->from);

		if (program->only_list)
			puts(shown);
		else if (!pp_archive_copy(file, program->destination, err))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	struct oparchive program = { 0 };
	/* clang-format off */
	const struct cli_option own[] = {
		{ "output-directory", 'o', "DIR", "where to make the archive",
		  .value = &program.destination },
		{ "list-files", 'l', NULL, "only list the files", .flag = &program.only_list },
		{ "with-source", 0, NULL, "add the sampled source files", .flag = &program.with_sources },
		{ 0 },
	};
	/* clang-format on */
	struct op_error err;
	bool ok = common_parse(&program.common, own, 0, argc, argv, &err) &&
		  (program.common.cli.answered || run(&program, &err));

	pp_archive_list_free(&program.files);
	common_free(&program.common);
	return cli_finish(ok, &err);
}
