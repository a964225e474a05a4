#include "libpp/symbolize/machine_code.h"

#include <dis-asm.h>
#include <inttypes.h>

void pp_code_lines_free(pp_code_lines *lines)
{
	vec_each(line, lines)
		free(line->text);
	vec_free(lines);
}

void pp_machine_code_open(struct pp_machine_code *code, const struct db_image *image,
			  struct pp_finder *finder)
{
	*code = (struct pp_machine_code){ .symbols.with_data = true };
	pp_code_file_open(&code->file, image, finder);
	if (!code->file.layout.count)
		return;
	pp_symbol_table_load(&code->symbols, &code->file.binary);
	code->bfd = code->symbols.binary;
	image_code_marks_load(code->file.binary.file, &code->marks);
	if (code->file.binary.debug)
		image_code_marks_load(code->file.binary.debug, &code->marks);
}

void pp_machine_code_close(struct pp_machine_code *code)
{
	pp_symbol_table_free(&code->symbols);
	vec_free(&code->marks);
	pp_code_file_close(&code->file);
}

const char *pp_machine_code_format(const struct pp_machine_code *code)
{
	return bfd_get_target(code->bfd);
}

static asection *section_of(const struct pp_machine_code *code, const struct pp_symbol *symbol)
{
	for (asection *section = code->bfd && symbol->is_in_file ? code->bfd->sections : NULL;
	     section; section = section->next) {
		if (section->flags & SEC_CODE && pp_section_has_addresses(code->bfd, section) &&
		    symbol->vma - bfd_section_vma(section) < bfd_section_size(section))
			return section;
	}
	return NULL;
}

const char *pp_machine_code_read(const struct pp_machine_code *code, const struct pp_symbol *symbol,
				 op_bytes *bytes)
{
	asection *section = section_of(code, symbol);

	if (!section ||
	    bfd_section_size(section) > (uint64_t)code->file.binary.file->status.st_size)
		return NULL;

	uint64_t offset = symbol->vma - bfd_section_vma(section);
	size_t size = (size_t)OP_MIN(symbol->size, bfd_section_size(section) - offset);

	vec_reserve(bytes, size);
	if (!bfd_get_section_contents(code->bfd, section, bytes->items + bytes->count,
				      (file_ptr)offset, size))
		return NULL;
	bytes->count += size;
	return bfd_section_name(section);
}

/* Bytes of one kind. */
struct stretch {
	enum image_code_kind kind;
	uint64_t end;
};

static struct stretch stretch_at(const struct pp_machine_code *code, const asection *section,
				 uint64_t address)
{
	const image_code_marks *marks = &code->marks;
	size_t after = vec_upper_bound(marks, vma, address);
	bool is_marked = after && marks->items[after - 1].vma >= bfd_section_vma(section);

	return (struct stretch){ is_marked ? marks->items[after - 1].kind : IMAGE_CODE_USUAL,
				 after < marks->count ? marks->items[after].vma : UINT64_MAX };
}

bool pp_machine_code_is_thumb(const struct pp_machine_code *code, const struct pp_symbol *symbol)
{
	const asection *section = section_of(code, symbol);

	return section && stretch_at(code, section, symbol->vma).kind == IMAGE_CODE_THUMB;
}

struct printer {
	const struct pp_machine_code *code;
	enum pp_demangling demangling;
	FILE *text;
};

static OP_PRINTF(2) int print_plain(void *printer, const char *format, ...)
{
	va_list args;

	va_start(args, format);

	int length = vfprintf(((struct printer *)printer)->text, format, args);

	va_end(args);
	return length;
}

#ifdef HAVE_ENUM_DISASSEMBLER_STYLE
static OP_PRINTF(3) int print_styled(void *printer, enum disassembler_style style,
				     const char *format, ...)
{
	va_list args;

	(void)style;
	va_start(args, format);

	int length = vfprintf(((struct printer *)printer)->text, format, args);

	va_end(args);
	return length;
}
#define PRINTERS print_plain, print_styled
#else
#define PRINTERS print_plain
#endif

static void print_address(bfd_vma address, struct disassemble_info *info)
{
	const struct printer *printer = info->stream;
	const struct pp_symbol_table *table = &printer->code->symbols;
	uint32_t found = pp_symbol_table_find(table, address);

	fprintf(printer->text, "%" PRIx64, (uint64_t)address);
	if (found == OP_NO_ID)
		return;

	OP_AUTO_FREE char *plain =
		pp_demangle(table->symbols.items[found].name, printer->demangling);
	OP_AUTO_FREE char *name = op_printable(plain);
	uint64_t offset = address - table->symbols.items[found].vma;

	fprintf(printer->text, offset ? " <%s+%#" PRIx64 ">" : " <%s>", name, offset);
}

/* objdump drops the leading zeroes that a whole section has, four at a time. */
static int address_width(const bfd *file, const asection *section)
{
	int digits = (int)bfd_arch_bits_per_address(file) / 4, zeroes = digits;

	for (uint64_t end = bfd_section_vma(section) + bfd_section_size(section); end && zeroes;
	     end >>= 4)
		zeroes--;
	return zeroes ? digits - ((zeroes - 1) & ~3) : digits;
}

/* Prints the largest aligned piece that fits, and returns its size. */
static int print_constant(struct disassemble_info *info, uint64_t vma, uint64_t room)
{
	const struct printer *printer = info->stream;
	int size = vma % 4 == 0 && room >= 4 ? 4 : vma % 2 == 0 && room >= 2 ? 2 : 1;
	uint64_t value = bfd_get_bits(info->buffer + (vma - info->buffer_vma), 8 * size,
				      info->endian == BFD_ENDIAN_BIG);

	fprintf(printer->text, "%s\t0x%0*" PRIx64,
		size == 4   ? ".word"
		: size == 2 ? ".short"
			    : ".byte",
		2 * size, value);
	return size;
}

/* libopcodes would look for the marks itself, but not in a separate debug file. */
static int print_at(disassembler_ftype decode, struct disassemble_info *info, uint64_t vma)
{
	const struct printer *printer = info->stream;
	struct stretch stretch = stretch_at(printer->code, info->section, vma);

	if (stretch.kind == IMAGE_CODE_DATA)
		return print_constant(
			info, vma,
			OP_MIN(stretch.end - vma, info->buffer_length - (vma - info->buffer_vma)));
	if (info->arch == bfd_arch_arm)
		info->disassembler_options =
			stretch.kind == IMAGE_CODE_THUMB ? "force-thumb" : "no-force-thumb";
	return decode((bfd_vma)vma, info);
}

static void list_instructions(disassembler_ftype decode, struct disassemble_info *info, int width,
			      pp_code_lines *lines)
{
	struct printer *printer = info->stream;

	for (uint64_t at = 0; at < info->buffer_length;) {
		struct pp_code_line line = { info->buffer_vma + at, true };
		size_t length;

		printer->text = open_memstream(&line.text, &length);
		if (!printer->text)
			xmalloc_failed(BUFSIZ);
		fprintf(printer->text, "%*" PRIx64 ":\t", width, line.vma);

		int size = print_at(decode, info, line.vma);

		fclose(printer->text);
		vec_push(lines, line);
		at += size > 0 ? (uint64_t)size : info->buffer_length;
	}
}

bool pp_disassemble(const struct pp_machine_code *code, const struct pp_symbol *symbol,
		    enum pp_demangling demangling, pp_code_lines *lines, struct op_error *err)
{
	OP_CLEANUP(op_bytes_free) op_bytes bytes = { 0 };
	struct printer printer = { code, demangling };
	struct disassemble_info info;
	bfd *file = code->bfd;

	if (!pp_machine_code_read(code, symbol, &bytes))
		return op_fail(err, "its code is not in the file");

	disassembler_ftype decode =
		disassembler(bfd_get_arch(file), bfd_big_endian(file), bfd_get_mach(file), file);

	if (!decode)
		return op_fail(err,
			       "this build cannot disassemble %s; that needs "
			       "binutils-multiarch-dev, and shared libraries",
			       bfd_get_target(file));
	init_disassemble_info(&info, &printer, PRINTERS);
	info.flavour = bfd_get_flavour(file);
	info.arch = bfd_get_arch(file);
	info.mach = bfd_get_mach(file);
	info.endian = info.endian_code = bfd_big_endian(file) ? BFD_ENDIAN_BIG : BFD_ENDIAN_LITTLE;
	info.section = section_of(code, symbol);
	info.buffer = bytes.items;
	info.buffer_vma = (bfd_vma)symbol->vma;
	info.buffer_length = bytes.count;
	info.print_address_func = print_address;
	/* Or arm64 shows code as data, for want of the symbols that tell them apart. */
	info.flags |= DISASSEMBLE_DATA;
	disassemble_init_for_target(&info);
	list_instructions(decode, &info, address_width(file, info.section), lines);
	disassemble_free_target(&info);
	return true;
}
