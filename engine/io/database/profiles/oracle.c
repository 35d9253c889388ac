/* Oracle, by its documentation. */
#include "engine/io/database/profile.h"

static const mw_db_type_rule type_rules[] = {
    {"NUMBER", MW_DECIMAL, {.form = MW_DB_DECIMAL}, 2},
    {"DATE", MW_DATETIME, {.form = MW_DB_TIMESTAMP}, 0},
    {0},
};

const mw_db_profile mw_db_profile_oracle = {
    .product = "Oracle",
    .label = "Oracle",
    .odbc = {.binds_wide_text = true, .binds_integers_as_text = true, .reads_doubles_as_text = true},
    .on_connect = MW_DB_STATEMENTS("ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' TIME_ZONE = '+00:00'"),
    .start_reading = "SET TRANSACTION READ ONLY",
    .check_constraints = "SET CONSTRAINTS ALL IMMEDIATE",
    .savepoint = "SAVEPOINT mapwright",
    .undo = "ROLLBACK TO SAVEPOINT mapwright",
    .watch = {.start = "SAVEPOINT mapwright_watch", .ask = "SELECT DBMS_TRANSACTION.LOCAL_TRANSACTION_ID FROM DUAL"},
    .definitions_commit = true,
    .type_rules = type_rules,
    .type_names = {.integer = "NUMBER(19)",
                   .real = "BINARY_DOUBLE",
                   .date = "DATE",
                   .datetime = "TIMESTAMP(9)",
                   .decimal = "NUMBER",
                   .free_decimal = "NUMBER",
                   .decimal_digits = MW_DECIMAL_DIGITS,
                   .text = "CLOB",
                   .short_text = "VARCHAR2(%u CHAR)",
                   .binary = "BLOB",
                   .short_binary = "RAW(%u)",
                   .longest_short = 1000,
                   .key_room = 1000},
};
