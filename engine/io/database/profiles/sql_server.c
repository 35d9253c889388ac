/* Microsoft SQL Server, by its documentation. */
#include "engine/io/database/profile.h"

static const mw_db_type_rule type_rules[] = {
    {"datetimeoffset", MW_DATETIME, {.form = MW_DB_TIMESTAMP, .limit = 7, .has_zone = true}, 1},
    {0},
};

const mw_db_profile mw_db_profile_sql_server = {
    .product = "SQL Server",
    .label = "SQL Server",
    .odbc = {.binds_wide_text = true},
    .before_rows = "SET NOCOUNT OFF; SET XACT_ABORT OFF",
    .savepoint = "SAVE TRANSACTION mapwright",
    .undo = "ROLLBACK TRANSACTION mapwright",
    .watch = {.ask = "SELECT CURRENT_TRANSACTION_ID()"},
    .type_rules = type_rules,
    .type_names = {.integer = "BIGINT",
                   .real = "FLOAT",
                   .date = "DATE",
                   .datetime = "DATETIME2",
                   .decimal = "DECIMAL",
                   .decimal_digits = MW_DECIMAL_DIGITS,
                   .text = "NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2",
                   .short_text = "NVARCHAR(%u) COLLATE Latin1_General_100_BIN2",
                   .binary = "VARBINARY(MAX)",
                   .short_binary = "VARBINARY(%u)",
                   .longest_short = 4000,
                   .key_room = 420},
    .may_not_count = true,
};
