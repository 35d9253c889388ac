/* A product that has no profile of its own: standard SQL, and what ODBC says of it. */
#include "engine/io/formats/database/driver/profile.h"

static const mw_db_type_rule type_rules[] = {{"bit", MW_INTEGER, {.form = MW_DB_FLAG}, 0}, {0}};

const mw_db_profile mw_db_profile_other = {
    .product = "",
    .label = "this database",
    .odbc = {.describes_itself = true},
    .savepoint = "SAVEPOINT mapwright",
    .undo = "ROLLBACK TO SAVEPOINT mapwright",
    .release = "RELEASE SAVEPOINT mapwright",
    .may_lack_savepoints = true,
    .watch = {.start = "SAVEPOINT mapwright_watch", .end = "RELEASE SAVEPOINT mapwright_watch"},
    .type_rules = type_rules,
    .type_names = {.integer = "BIGINT",
                   .real = "DOUBLE PRECISION",
                   .date = "DATE",
                   .datetime = "TIMESTAMP",
                   .decimal = "NUMERIC",
                   .decimal_digits = MW_DECIMAL_DIGITS,
                   .text = "VARCHAR(4000)",
                   .short_text = "VARCHAR(%u)",
                   .binary = "BLOB",
                   .longest_short = 4000,
                   .key_room = 255,
                   .widest_character = 4},
    .may_not_count = true,
};
