#include "libpp/symbolize/objdump.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libiberty/safe-ctype.h>
#include <sys/mman.h>

#include "libimage/debug_file.h"
#include "libop/base/process.h"

#define MAX_LISTING_BYTES ((size_t)1 << 30)

/* An instruction starts "ADDRESS:", and a heading is "ADDRESS <name>:". */
static struct pp_code_line classify(char *text)
{
	struct pp_code_line line = { .text = xstrdup("") };
	char *end;

	line.vma = strtoull(text, &end, 16);
	line.is_instruction = end != text && op_skip_prefix(end, ":\t");
	line.is_heading = ISXDIGIT(*text) && op_skip_prefix(end, " <") && op_has_suffix(end, ":");
	for (char *part; (part = strsep(&text, "\t"));) {
		OP_AUTO_FREE char *printable = op_printable(part);

		line.text = reconcat(line.text, line.text, printable, text ? "\t" : "", NULL);
	}
	return line;
}

/* objdump tells Thumb from ARM by symbols, so it needs the file that has them. */
static const struct image_file *file_to_list(const struct pp_machine_code *code)
{
	const struct pp_binary *binary = &code->file.binary;

	return code->marks.count && binary->debug && image_file_has_code(binary->debug) &&
			       !binary->debug->is_in_memory
		       ? binary->debug
		       : binary->file;
}

bool pp_run_objdump(const struct pp_machine_code *code, const struct pp_symbol *symbol,
		    const op_strings *options, pp_code_lines *lines, struct op_error *err)
{
	OP_CLEANUP(op_strings_free) op_strings words = { 0 };
	OP_CLEANUP(op_bytes_free) op_bytes listing = { 0 };
	OP_AUTO_CLOSE int fd = memfd_create("objdump", MFD_CLOEXEC);
	OP_AUTO_FREE char *output = op_format("/proc/self/fd/%d", fd);
	const struct image_file *file = file_to_list(code);
	posix_spawn_file_actions_t actions;

	op_list_split("objdump,-d,--no-show-raw-insn", &words);
	if (pp_machine_code_is_thumb(code, symbol) && !image_file_section(file, ".symtab"))
		vec_push(&words, xstrdup("-Mforce-thumb"));
	vec_each(option, options)
		vec_push(&words, xstrdup(*option));
	vec_push(&words, op_format("--start-address=%#" PRIx64, symbol->vma));
	vec_push(&words, op_format("--stop-address=%#" PRIx64, symbol->vma + symbol->size));
	vec_push(&words, op_absolute_path(file->path));
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);

	int status = op_run(&words, &actions);

	posix_spawn_file_actions_destroy(&actions);
	if (status < 0 || !op_read_file(AT_FDCWD, output, MAX_LISTING_BYTES, &listing))
		return op_fail(
			err,
			"cannot run objdump: %s; install binutils, or leave out --objdump-params",
			strerror(errno));
	if (status)
		return op_fail(err,
			       "objdump failed on %s; check --objdump-params, and if that file is "
			       "for another architecture, install binutils-multiarch",
			       file->path);
	for (char *rest = (char *)listing.items; rest && *rest;)
		vec_push(lines, classify(strsep(&rest, "\n")));
	return true;
}
