/* Cuts SQL into words, symbols, comments, quoted parts and parameters. It knows no grammar. */
#pragma once

#include "engine/model/check/reference.h"

typedef enum mw_db_sql_kind {
    MW_SQL_END,
    MW_SQL_SPACE,
    MW_SQL_COMMENT,
    MW_SQL_HINT,         /* a comment that starts with + */
    MW_SQL_STRING,       /* 'a', E'a', N'a' or q'[a]' */
    MW_SQL_QUOTED_NAME,  /* "a", `a` or [a] */
    MW_SQL_DOLLAR_QUOTE, /* $tag$a$tag$ */
    MW_SQL_WORD,         /* or number */
    MW_SQL_PARAMETER,
    MW_SQL_SYMBOL, /* also \; */
    MW_SQL_SEMICOLON,
} mw_db_sql_kind;

typedef struct mw_db_sql_token {
    mw_db_sql_kind kind;
    mw_str text;
    mw_str inner;     /* between its quotes, or the marks of a comment */
    char quote;       /* that is doubled inside it, or 0 where none can be */
    bool has_escapes; /* a backslash takes the next character with it */
    mw_reference reference;
} mw_db_sql_token;

/* `may_subscript` starts false. */
typedef struct mw_db_sql_lexer {
    const char *next;
    const mw_plan *plan;                 /* NULL: any $$Name is a parameter */
    bool is_postgresql;                  /* comments nest, and square brackets quote nothing */
    bool has_hash_comments, has_escapes; /* as MariaDB has; the escapes are in all its strings */
    bool may_subscript;
} mw_db_sql_lexer;

mw_db_sql_token mw_db_sql_next(mw_db_sql_lexer *lexer);
/* The next that is neither space nor comment. */
mw_db_sql_token mw_db_sql_next_solid(mw_db_sql_lexer *lexer);
/* Whether it is a word or a symbol that `list` has between spaces, in any letter case. */
bool mw_db_sql_is(const mw_db_sql_token *token, const char *list);
bool mw_db_sql_is_word_byte(char byte);
/* Whether databases disagree on where it ends. */
bool mw_db_sql_is_read_in_different_ways(const mw_db_sql_token *token);
/* The name of the parameter that is all of `sql`; empty when that is anything else, or NULL. */
mw_str mw_db_sql_only_parameter(const char *sql);
