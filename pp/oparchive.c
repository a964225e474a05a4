/* oparchive: sessions with all that they need, as a tree that reports the same on any machine. */
#include <fcntl.h>

#include "libdb/session/tree.h"
#include "libdb/session/writer.h"
#include "libop/base/file.h"
#include "libpp/export/archive.h"
#include "pp/common.h"

/* A session of the archive: the sum of those that have its name. */
struct target {
	char *name;
	op_strings sessions;
	struct pp_profile profile;
};

struct oparchive {
	struct common common;
	const char *destination;
	bool only_list;
	bool with_sources;
	pp_archive_list files;
	VEC(struct target) targets;
};

static void oparchive_free(struct oparchive *program)
{
	vec_each(target, &program->targets) {
		free(target->name);
		op_strings_free(&target->sessions);
		pp_profile_free(&target->profile);
	}
	vec_free(&program->targets);
	pp_archive_list_free(&program->files);
	common_free(&program->common);
}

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

static struct target *find_target(const struct oparchive *program, const char *name)
{
	vec_each(target, &program->targets) {
		if (!strcmp(target->name, name))
			return target;
	}
	return NULL;
}

static void add_session(struct oparchive *program, const char *session)
{
	OP_AUTO_FREE char *real = lrealpath(session);
	const char *name = pp_session_is_path(session) ? lbasename(real) : session;
	struct target *target = find_target(program, name);

	if (target)
		cli_say("the sessions named %s are summed", name);
	else
		target = vec_push(&program->targets, (struct target){ xstrdup(name) });
	vec_push(&target->sessions, xstrdup(session));
}

static bool has_other_sessions(const struct oparchive *program)
{
	OP_AUTO_FREE char *samples =
		concat(program->destination, PP_ARCHIVE_SESSION_DIR "/samples", NULL);
	OP_AUTO_CLOSE int fd = open(samples, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };

	db_tree_list(fd, &names);
	vec_each(name, &names) {
		OP_AUTO_FREE char *path = concat(samples, "/", *name, NULL);

		if (**name != '.' && op_is_directory(path) && !find_target(program, *name))
			return true;
	}
	return false;
}

static bool load_target(struct oparchive *program, struct target *target, struct op_error *err)
{
	struct common *common = &program->common;
	const struct pp_archive_options options = {
		&common->symbols.naming, program->with_sources,
		!program->only_list && has_other_sessions(program) ? program->destination : NULL
	};

	common->select.only_sessions = &target->sessions;
	if (!common_load(common, &common->cli.operands, &common->profile, err))
		return false;
	target->profile = common->profile;
	common->profile = (struct pp_profile){ 0 };
	if (!pp_archive_list_files(&program->files, &target->profile, &options, err))
		return false;
	list_session_files(program, &target->profile.selection);
	return true;
}

static bool write_target(const struct oparchive *program, struct target *target,
			 struct op_error *err)
{
	OP_AUTO_FREE char *session_dir = concat(program->destination, PP_ARCHIVE_SESSION_DIR, NULL);
	OP_AUTO_FREE char *path = db_session_path(session_dir, target->name);

	vec_each(source, &target->profile.selection.session_paths) {
		if (pp_is_same_file(*source, path))
			return op_fail(
				err, "%s is the session itself; choose another --output-directory",
				path);
	}
	return db_session_write(session_dir, target->name, &target->profile.selection.data, err);
}

static bool write_archive(struct oparchive *program, struct op_error *err)
{
	vec_each(target, &program->targets) {
		if (!write_target(program, target, err))
			return false;
	}
	vec_each(file, &program->files) {
		if (!pp_archive_copy(file, program->destination, err))
			return false;
	}
	return true;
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
	common->select.most_times = SIZE_MAX;
	if (!pp_spec_parse(&spec, &common->cli.operands, err) ||
	    !pp_spec_sessions(&spec, &sessions, err))
		return false;
	vec_each(session, &sessions)
		add_session(program, *session);
	vec_each(target, &program->targets) {
		if (!load_target(program, target, err))
			return false;
	}
	if (!program->only_list)
		return write_archive(program, err);
	vec_each(file, &program->files) {
		OP_AUTO_FREE char *shown = op_printable(file->from);

		puts(shown);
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

	oparchive_free(&program);
	return cli_finish(ok, &err);
}
