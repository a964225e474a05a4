/* A session that OProfile recorded, as our data. */
#ifndef DB_CLASSIC_SESSION_H
#define DB_CLASSIC_SESSION_H

#include "libdb/data.h"

bool db_is_classic_session(int session_fd);

/* Into empty data. A file that cannot be read is left out, and named to the notifier. */
void db_classic_read(const char *path, struct db_data *data, const struct op_notifier *notifier);

#endif
