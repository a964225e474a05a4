/* Works out which image a new mapping is of, once for each file. */
#ifndef DAEMON_CATALOG_H
#define DAEMON_CATALOG_H

#include "daemon/source/record.h"
#include "daemon/space/address_space.h"
#include "libimage/elf_file.h"

struct catalog;

struct catalog *catalog_new(void);
void catalog_free(struct catalog *catalog);

/* The caller releases the mapping's code. */
struct mapping catalog_identify(struct catalog *catalog, const struct change *map);

/* The file of a mapping of process `tgid`, for the caller to close; or NULL. */
struct image_file *catalog_open(const struct catalog *catalog, uint32_t tgid,
				const struct mapping *mapping);

/* Once it has grown large, forgets the files that nothing maps. */
void catalog_trim(struct catalog *catalog);

#endif
