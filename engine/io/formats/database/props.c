/* The elements that hold SQL. */
#include "engine/io/formats/database/props.h"

static const mw_prop sql_props[] = {
    {.key = "substitute",
     .label = "Parameters",
     MW_CHOICES("bind", "text"),
     .initial = "bind",
     .help =
         "Parameters are bound or, with text, written into the SQL, also inside quotes. Either way they are values, "
         "unless their type is sql."},
    {.key = "sql",
     .label = "SQL",
     .type = MW_PROP_LONG_TEXT,
     .home = MW_IN_TEXT,
     .help = "In the database's own dialect."},
};

#define SQL_SCHEMA(own_tag, own_label, own_summary)                                                                    \
    {                                                                                                                  \
        .tag = (own_tag), .label = (own_label), .summary = (own_summary), MW_PROPS(sql_props),                         \
        .tab = MW_TAB_PROPERTIES                                                                                       \
    }

const mw_schema mw_schema_query = SQL_SCHEMA("query", "SQL query", "A query to read in place of a table.");
const mw_schema mw_schema_source_filter =
    SQL_SCHEMA("source-filter", "Source filter", "A condition in SQL that picks the table's rows.");
const mw_schema mw_schema_pre_sql = SQL_SCHEMA("pre-sql", "Pre-SQL", "Statements to run before the first row.");
const mw_schema mw_schema_post_sql =
    SQL_SCHEMA("post-sql", "Post-SQL", "Statements to run once every row of the run is loaded, before the commit.");
