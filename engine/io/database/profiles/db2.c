/* IBM Db2, by its documentation. */
#include "engine/io/database/profile.h"

static const mw_db_type_rule type_rules[] = {{0}};

const mw_db_profile mw_db_profile_db2 = {
    .product = "DB2",
    .label = "Db2",
    .odbc = {.binds_wide_text = true},
    .savepoint = "SAVEPOINT mapwright ON ROLLBACK RETAIN CURSORS",
    .undo = "ROLLBACK TO SAVEPOINT mapwright",
    .release = "RELEASE SAVEPOINT mapwright",
    .watch = {.start = "SAVEPOINT mapwright_watch ON ROLLBACK RETAIN CURSORS",
              .end = "RELEASE SAVEPOINT mapwright_watch"},
    .type_rules = type_rules,
    .type_names = {.integer = "BIGINT",
                   .real = "DOUBLE",
                   .date = "DATE",
                   .datetime = "TIMESTAMP(9)",
                   .decimal = "DECIMAL",
                   .decimal_digits = 31,
                   .text = "CLOB(100M)",
                   .short_text = "VARCHAR(%u CODEUNITS32)",
                   .binary = "BLOB(100M)",
                   .short_binary = "VARBINARY(%u)",
                   .longest_short = 255,
                   .key_room = 240},
};
