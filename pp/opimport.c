/* opimport: OProfile's sessions into our format, or one of its files into this machine's layout. */
#include <endian.h>
#include <fcntl.h>
#include <inttypes.h>

#include "libcli/cli.h"
#include "libdb/classic/cpu_types.h"
#include "libdb/classic/file.h"
#include "libdb/classic/session.h"
#include "libdb/format/block.h"
#include "libdb/session/abi.h"
#include "libdb/session/reader.h"
#include "libdb/session/tree.h"
#include "libdb/session/writer.h"
#include "libpp/select/explain.h"

struct opimport {
	struct cli cli;
	const char *abi;
	const char *output;
	bool force;
	bool verbose;
};

static bool write_output(const char *path, const op_bytes *bytes, struct op_error *err)
{
	OP_AUTO_CLOSE int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	return (fd >= 0 && op_write_all(fd, bytes->items, bytes->count)) ||
	       op_fail_errno(err, "cannot write %s", path);
}

static bool check_abi(const struct opimport *program, const char *input,
		      const struct db_classic_file *file, struct op_error *err)
{
	struct db_abi abi;

	if (!program->abi)
		return op_fail(err, "one file needs --abi, the abi file of the machine that "
				    "recorded it; a whole session does not");
	if (!db_abi_read(program->abi, &abi, err))
		return false;
	if (abi.header_size != file->header_size || abi.is_big_endian != file->is_big_endian)
		return op_fail(err,
			       "%s does not describe %s; give the abi file of the same session",
			       program->abi, input);
	if (!program->force && file->header.version == DB_CLASSIC_NEWEST &&
	    abi.header_size == sizeof(file->header) &&
	    abi.is_big_endian == (__BYTE_ORDER == __BIG_ENDIAN))
		return op_fail(
			err,
			"%s has this machine's layout already; --force converts it all the same",
			input);
	return true;
}

static bool convert_file(const struct opimport *program, const char *input, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	OP_CLEANUP(db_classic_file_free) struct db_classic_file file = { 0 };

	if (!op_read_file(AT_FDCWD, input, DB_SIZE_LIMIT, &bytes))
		return op_fail_errno(err, "cannot read %s", input);
	if (!db_classic_parse(&bytes, &file, err))
		return op_fail(err, "%s is %s; give one of OProfile's sample files, or a session",
			       input, err->text);
	if (program->verbose)
		cli_say("%s: version %#x, %s-endian, header of %zu bytes, CPU %s, event %#x, count "
			"%u, %zu keys",
			input, file.header.version, file.is_big_endian ? "big" : "little",
			file.header_size,
			db_classic_cpu(file.header.version, file.header.cpu_type).name,
			file.header.ctr_event, file.header.ctr_count, file.entries.count);
	if (!check_abi(program, input, &file, err))
		return false;
	bytes.count = 0;
	db_classic_encode(&file, &bytes);
	return write_output(program->output, &bytes, err);
}

static bool convert_session(const struct opimport *program, const char *path, const char *name,
			    struct op_error *err)
{
	OP_CLEANUP(db_data_free) struct db_data data = { 0 };
	OP_AUTO_FREE char *target = db_session_path(program->output, name);

	if (!program->force && !access(target, F_OK))
		return op_fail(err,
			       "%s exists; choose another --output, or replace it with --force",
			       target);
	if (!db_session_read(path, NULL, &data, &cli_notifier, err))
		return false;
	if (program->verbose)
		cli_say("%s: %" PRIu64 " samples in %zu images, to %s", path,
			pp_runs_sum(&data).samples, data.images.count, target);
	return db_session_write(program->output, name, &data, err);
}

static bool is_classic(const char *path)
{
	OP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return fd >= 0 && db_is_classic_session(fd);
}

/* One session becomes "current"; those of a session directory keep their names. */
static bool convert_directory(const struct opimport *program, const char *input,
			      struct op_error *err)
{
	OP_AUTO_FREE char *below = concat(input, "/samples", NULL);
	const char *samples = op_is_directory(below) ? below : input;
	OP_AUTO_CLOSE int fd = open(samples, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	OP_CLEANUP(op_strings_free) op_strings names = { 0 };
	bool any = false;

	if (is_classic(input))
		return convert_session(program, input, DB_CURRENT, err);
	db_tree_list(fd, &names);
	vec_each(name, &names) {
		OP_AUTO_FREE char *path = concat(samples, "/", *name, NULL);

		if (!is_classic(path))
			continue;
		if (!convert_session(program, path, *name, err))
			return false;
		any = true;
	}
	return any || op_fail(err,
			      "%s holds none of OProfile's sessions; give a session directory, "
			      "such as oprofile_data",
			      input);
}

static bool run(const struct opimport *program, struct op_error *err)
{
	if (program->cli.operands.count != 1 || !program->output)
		return op_fail(err, "give one input, and --output (-o)");

	const char *input = program->cli.operands.items[0];

	if (op_is_directory(input) && program->abi)
		return op_fail(err, "--abi is for one file; leave it out for a whole session");
	if (op_is_directory(input))
		return convert_directory(program, input, err);
	return op_has_suffix(input, ".jo") || convert_file(program, input, err);
}

int main(int argc, char **argv)
{
	struct opimport program = {
		.cli.synopsis = "{-o NEW-SESSION-DIR SESSION-DIR | -a ABI -o NEW-FILE FILE}"
	};
	/* clang-format off */
	const struct cli_option table[] = {
		{ "output", 'o', "PATH", "the session directory or file to write",
		  .value = &program.output },
		{ "abi", 'a', "FILE", "for one file: the recording machine's abi", .value = &program.abi },
		{ "force", 'f', NULL, "convert a native file; replace a session", .flag = &program.force },
		{ "verbose", 'V', NULL, "say what is found", .flag = &program.verbose },
		{ 0 },
	};
	/* clang-format on */
	struct op_error err;
	bool ok = cli_parse(&program.cli, (const struct cli_option *[]){ table, NULL }, argc, argv,
			    &err) &&
		  (program.cli.answered || run(&program, &err));

	cli_free(&program.cli);
	return cli_finish(ok, &err);
}
