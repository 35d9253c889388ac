/* What the export does with each property of an element. One that is set and is not declared here as translated or
 * ignored is refused, so that a new property cannot be passed over. `name` and `description` need no declaration. */
#pragma once

#include "engine/convert/sql/script/generator.h"

typedef struct mw_sql_reason {
    const char *keys; /* between spaces */
    const char *reason;
} mw_sql_reason;

typedef struct mw_sql_element {
    const char *tag;
    const char *translated;       /* between spaces; the translator itself refuses any value that it cannot take */
    const mw_sql_reason *ignored; /* why each cannot change what the script writes */
    const mw_sql_reason *refused; /* what the user is told, or NULL for the plain fact */
    const char *ignored_because;  /* instead of all those: the whole element is ignored */
    const struct mw_sql_element *const *children;
} mw_sql_element;

#define MW_SQL_REASONS(...) ((const mw_sql_reason[]){__VA_ARGS__, {0}})
#define MW_SQL_CHILDREN(...) .children = ((const mw_sql_element *const[]){__VA_ARGS__, NULL})
/* Rows that several kinds share. */
#define MW_SQL_DATATYPE "type precision scale too-long"
#define MW_SQL_CACHE_DIRECTORY                                                                                         \
    {                                                                                                                  \
        "cache-directory", "the engine has its own place for rows that do not fit in memory"                           \
    }
#define MW_SQL_STOOD_IN "it is a database's, and a database is refused unless a file is given in its place"

extern const mw_sql_element mw_sql_mapping; /* without its nodes */
extern const mw_sql_element mw_sql_input, mw_sql_dynamic, mw_sql_variable, mw_sql_output, mw_sql_pre_sql,
    mw_sql_post_sql;

typedef enum mw_sql_handling { MW_SQL_UNDECLARED, MW_SQL_TRANSLATED, MW_SQL_IGNORED, MW_SQL_REFUSED } mw_sql_handling;

mw_sql_handling mw_sql_handling_of(const mw_sql_element *declared, const char *key);

/* Refuses, for the node in hand, whatever is set and not handled in the element and its children. False if any is. */
bool mw_sql_check_properties(mw_sql *g, const mw_element *element, const mw_sql_element *declared);
