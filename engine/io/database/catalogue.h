/* Finding the tables and columns that a mapping names. An exact match wins; otherwise letter case is ignored. */
#pragma once

#include "engine/io/database/driver.h"
#include "engine/model/plan.h"

/* Sets `quoted` to the table's name for SQL: as the database spells it or, with MW_END and a message, as `name` does
 * when there is no such table. `name` is TABLE, SCHEMA.TABLE or CATALOG.SCHEMA.TABLE; a part may be in double quotes.
 */
mw_status mw_db_find_table(mw_db *db, const char *name, const char **quoted, mw_error *error);
/* Whether two such names agree, but for letter case, in the parts that both give. */
bool mw_db_may_be_same_table(const char *a, const char *b);
/* Adds the tables and views that need no schema, but not the database's own: in order, and as a mapping writes them. */
mw_status mw_db_table_names(mw_db *db, mw_arena *arena, mw_strings *names, mw_error *error);
/* Gives a released statement that has the table's columns. */
mw_status mw_db_describe_table(mw_db *db, const char *quoted, mw_db_statement **shape, mw_error *error);
/* `holder` names the table or the query in the message. */
mw_status mw_db_find_column(const mw_db_statement *shape, const mw_port *port, const char *holder, size_t *index,
                            mw_error *error);
