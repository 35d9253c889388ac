/* SQL that a mapping holds: its statements, and its parameters. */
#pragma once

#include "engine/io/formats/database/driver/driver.h"
#include "engine/model/check/builder.h"

typedef struct mw_db_sql {
    const char *text;
    MW_VEC(mw_db_cell) cells; /* one for each placeholder */
    const char *unset;        /* a parameter that stands for a value and is empty; or NULL */
} mw_db_sql;

typedef MW_VEC(mw_db_sql) mw_db_script;

/* The statements in the node's child with this tag; none when there is no such child. `driver` may be NULL. */
mw_db_script mw_db_check_script(mw_builder *builder, const mw_node *node, const char *tag, const mw_db_driver *driver);
/* The node's `table`, with its parameters. NULL after an error. Sets `unset` when a parameter leaves it empty. */
const char *mw_db_fill_table(mw_builder *builder, const mw_node *node, const char **unset);
/* Fails, naming the -p to give, when one of the statements has an `unset`. */
mw_status mw_db_refuse_unset(const mw_db_sql *statements, size_t count, mw_error *error);
