/* Reads a whole table in pages along its key, for a driver that would hold one result in memory. Unlike a cursor, that
 * needs no copy of the table on the server. */
#pragma once

#include "engine/io/formats/database/driver/driver.h"

typedef struct mw_db_pages mw_db_pages;

/* `columns` is a list for SELECT; the statement has one more. Sets neither result where the table has no integer as its
 * primary key, or the pages would not all show the same moment. They last as long as the connection. */
mw_status mw_db_start_pages(mw_db *db, const char *table, const char *columns, mw_db_pages **pages,
                            mw_db_statement **statement, mw_error *error);
/* As mw_db_fetch. */
mw_status mw_db_fetch_paged(mw_db_pages *self, mw_value *values, mw_error *error);
