/* What the fuzz targets share. Each is a file here, built and run by scripts/fuzz. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "libop/base/error.h"
#include "libop/base/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Aligned, ended by a NUL, and the caller's to change and free. */
static inline char *fuzz_copy(const uint8_t *data, size_t size)
{
	return xmemdup(data, size, size + 1);
}

#endif
