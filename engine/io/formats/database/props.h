/* The rows and children that databases add to the schemas of sources and targets. */
#pragma once

#include "engine/io/endpoint/endpoint.h"

extern const mw_schema mw_schema_query, mw_schema_source_filter, mw_schema_pre_sql, mw_schema_post_sql;

#define MW_DATABASE_SOURCE_CHILDREN &mw_schema_query, &mw_schema_source_filter, &mw_schema_pre_sql, &mw_schema_post_sql
#define MW_DATABASE_TARGET_CHILDREN &mw_schema_pre_sql, &mw_schema_post_sql

/* clang-format off */
#define MW_CONNECTION_PROPS \
    {.key = "connection", .label = "Connection", \
     .help = "In place of a file: a name from connections.ini, sqlite:FILE, postgresql:SETTINGS or " \
             "odbc:SETTINGS, with no password. It may hold parameters."}, \
    {.key = "table", .label = "Table", .applies = mw_uses_database, \
     .help = "TABLE or SCHEMA.TABLE. It may hold parameters."}
#define MW_DATABASE_SOURCE_PROPS \
    MW_CONNECTION_PROPS, \
    {.key = "columns", .label = "Find columns", MW_CHOICES("by-name", "by-position"), .initial = "by-name", \
     .applies = mw_uses_database, .help = "By position, the first port reads the first column, whatever its name."}, \
    {.key = "distinct", .label = "Select distinct", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_database, .help = "The database leaves out a table's repeated rows."}, \
    {.key = "order-by", .label = "Order by", .type = MW_PROP_PORTS, .applies = mw_uses_database, \
     .help = "The ports by which the database sorts a table's rows. Without it, their order is the database's choice."}
#define MW_DATABASE_TARGET_PROPS \
    MW_CONNECTION_PROPS, \
    {.key = "treat-rows-as", .label = "Treat rows as", MW_CHOICES("flag", "insert", "update", "delete", "upsert"), \
     .initial = "flag", .applies = mw_uses_database, \
     .help = "With flag, a row is inserted unless an Update Strategy flagged it. An upsert updates, or else inserts."}, \
    {.key = "on-update", .label = "On update", MW_CHOICES("update", "update-else-insert", "insert"), \
     .initial = "update", .applies = mw_uses_database, .help = "What is done with a row that is to update."}, \
    {.key = "allow-insert", .label = "Allow insert", .type = MW_PROP_BOOL, .initial = "true", \
     .applies = mw_uses_database, .help = "When false, a row that is to insert is rejected."}, \
    {.key = "allow-update", .label = "Allow update", .type = MW_PROP_BOOL, .initial = "true", \
     .applies = mw_uses_database, .help = "When false, a row that is to update is rejected."}, \
    {.key = "allow-delete", .label = "Allow delete", .type = MW_PROP_BOOL, .initial = "true", \
     .applies = mw_uses_database, .help = "When false, a row that is to delete is rejected."}, \
    {.key = "create", .label = "Create table", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_database, .help = "Creates the table from the ports if it is not there."}, \
    {.key = "truncate", .label = "Truncate table", .type = MW_PROP_BOOL, .initial = "false", \
     .applies = mw_uses_database, .help = "Empties the table first, in the same transaction as the load."}, \
    {.key = "load-order", .label = "Load order", .type = MW_PROP_INT, .most = INT32_MAX, .initial = "1", \
     .applies = mw_uses_database, \
     .help = "Targets on one connection load from the lowest number up, and otherwise in the mapping's order."}
#define MW_KEY_PROP \
    {.key = "key", .label = "Key", .type = MW_PROP_BOOL, .initial = "false", .applies = mw_uses_database, \
     .help = "Updates and deletes find their rows by the key ports."}
/* clang-format on */
