/* Tells what stands at a place in SQL: a value, or a statement, clause or name. It follows only the keywords that
 * dialects share, and says value when in doubt. The importer and the run both ask it, so they agree. */
#pragma once

#include "engine/io/formats/database/sql/lexer.h"

typedef enum mw_db_sql_place {
    MW_SQL_CODE,     /* a statement, a clause or a name, or a piece of a name */
    MW_SQL_MATCHED,  /* a value that is stored or tested for equality: K = $$P */
    MW_SQL_OPERAND,  /* any other value: K < $$P, f($$P) */
    MW_SQL_IN_LIST,  /* K IN ($$P) */
    MW_SQL_AFTER_IN, /* K IN $$P */
    MW_SQL_DOUBTFUL, /* a value, where a column is as likely: WHERE $$P = 1, SELECT a, $$P */
    MW_SQL_COLUMNS,  /* all that a query selects: SELECT $$P FROM */
} mw_db_sql_place;

enum { MW_SQL_DEEPEST = 64 };

/* What holds between one pair of brackets. */
typedef struct mw_db_sql_level {
    uint8_t clause;
    bool awaits_and;   /* of a BETWEEN */
    bool has_operator; /* since the condition began */
    bool has_searched_case;
} mw_db_sql_level;

typedef struct mw_db_sql_context {
    mw_db_sql_level levels[MW_SQL_DEEPEST];
    size_t depth;
    mw_db_sql_place expected;
    bool is_after_operand, starts_condition;
    mw_db_sql_token previous;
    mw_db_sql_place previous_place;
} mw_db_sql_context;

/* For the start of a statement, or else of a condition. */
mw_db_sql_context mw_db_sql_context_new(bool is_condition);
/* Takes each token in turn, and gives the place of a parameter or a quoted name. `rest` has just read the token. */
mw_db_sql_place mw_db_sql_follow(mw_db_sql_context *context, const mw_db_sql_token *token, mw_db_sql_lexer rest);
