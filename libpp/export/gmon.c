#include "libpp/export/gmon.h"

#include <inttypes.h>

#define TAG_HISTOGRAM 0
#define TAG_ARC 1
#define MAX_BINS ((uint64_t)1 << 29)

struct writer {
	FILE *file;
	const struct pp_image *binary;
};

struct histogram {
	uint64_t low;
	uint64_t high;
	uint64_t bin_bytes;
};

/* gprof reads the file in the binary's byte order. */
static void put_number(const struct writer *writer, uint64_t value, unsigned int size)
{
	for (unsigned int i = 0; i < size; i++)
		fputc((int)(value >> 8 * (writer->binary->is_big_endian ? size - 1 - i : i) & 0xff),
		      writer->file);
}

static void put_address(const struct writer *writer, uint64_t address)
{
	put_number(writer, address, writer->binary->is_narrow ? 4 : 8);
}

static bool is_counted(const struct pp_symbols *symbols, const struct pp_symbol_row *row,
		       double threshold)
{
	return row->symbol.is_in_file &&
	       pp_percent(row->counts[0], symbols->totals[0]) >= threshold;
}

static struct histogram measure(const struct pp_symbols *symbols, double threshold)
{
	struct histogram histogram = { UINT64_MAX, 0, 8 };

	vec_each(row, &symbols->rows) {
		if (!is_counted(symbols, row, threshold))
			continue;
		histogram.low = OP_MIN(histogram.low, row->symbol.vma & ~UINT64_C(7));
		histogram.high = OP_MAX(histogram.high,
					(row->symbol.vma + row->symbol.size + 7) & ~UINT64_C(7));
		/* A wide bin must not straddle two functions, or gprof shares it out between them.
		 */
		if (row->symbol.vma % 8)
			histogram.bin_bytes = 2;
		vec_each(detail, &row->details) {
			if (detail->vma % 4)
				histogram.bin_bytes = 2;
		}
	}
	return histogram;
}

/* Returns how many samples did not fit. */
static uint64_t put_histogram(const struct writer *writer, struct histogram histogram,
			      const struct pp_symbols *symbols, double threshold)
{
	size_t count = (size_t)((histogram.high - histogram.low) / histogram.bin_bytes);
	OP_AUTO_FREE uint16_t *bins = XCNEWVEC(uint16_t, count);
	uint64_t overflow = 0;

	vec_each(row, &symbols->rows) {
		for (size_t i = 0; is_counted(symbols, row, threshold) && i < row->details.count;
		     i++) {
			uint16_t *bin = &bins[(row->details.items[i].vma - histogram.low) /
					      histogram.bin_bytes];
			uint64_t sum = *bin + row->details.items[i].counts[0];

			*bin = (uint16_t)OP_MIN(sum, UINT16_MAX);
			overflow += sum - *bin;
		}
	}
	fputc(TAG_HISTOGRAM, writer->file);
	put_address(writer, histogram.low);
	put_address(writer, histogram.high);
	put_number(writer, count, 4);
	put_number(writer, 1, 4);
	fwrite("samples\0\0\0\0\0\0\0\0001", 1, 16, writer->file);
	for (size_t i = 0; i < count; i++)
		put_number(writer, bins[i], 2);
	return overflow;
}

static void put_arcs(const struct writer *writer, const struct pp_symbols *graph)
{
	vec_each(row, &graph->rows) {
		vec_each(arc, &row->callees) {
			if (arc->is_self || !row->symbol.is_in_file || !arc->end->symbol.is_in_file)
				continue;
			fputc(TAG_ARC, writer->file);
			put_address(writer, row->symbol.vma);
			put_address(writer, arc->end->symbol.vma);
			put_number(writer, OP_MIN(arc->counts[0], UINT32_MAX), 4);
		}
	}
}

bool pp_gmon_check(const struct pp_image *binary, const struct pp_symbols *symbols,
		   double threshold, struct op_error *err)
{
	struct histogram histogram = measure(symbols, threshold);

	if (histogram.high <= histogram.low)
		return op_fail(err,
			       "%s has no known function with enough samples; point -p at it, or "
			       "lower --threshold",
			       binary->name);
	if ((histogram.high - histogram.low) / histogram.bin_bytes > MAX_BINS)
		return op_fail(
			err,
			"the code of %s spans more than 1 GiB, too much for gprof; use opreport",
			binary->name);
	return true;
}

void pp_write_gmon(FILE *file, const struct pp_image *binary, const struct pp_symbols *symbols,
		   const struct pp_symbols *graph, double threshold,
		   const struct op_notifier *notifier)
{
	const struct writer writer = { file, binary };
	struct histogram histogram = measure(symbols, threshold);

	fputs("gmon", file);
	put_number(&writer, 1, 4);
	fwrite((char[12]){ 0 }, 1, 12, file);

	uint64_t overflow = put_histogram(&writer, histogram, symbols, threshold);

	if (overflow)
		op_notify(notifier,
			  "warning: %" PRIu64
			  " samples are missing, since gprof's format holds 65,535 for an address",
			  overflow);
	put_arcs(&writer, graph);
}
