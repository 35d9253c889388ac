/* Values as a parameter file spells them for SQL: 5, -1.5e3, 'O''Neil', NULL, and lists of those. */
#pragma once

#include "engine/base/arena.h"

typedef struct mw_db_sql_literal {
    const char *text; /* a string's is without its quotes */
    bool is_string;
} mw_db_sql_literal;

typedef MW_VEC(mw_db_sql_literal) mw_db_sql_literals;

/* Those that the text holds between commas; none if it holds anything else. */
mw_db_sql_literals mw_db_sql_read_literals(mw_arena *arena, mw_str text);
bool mw_db_sql_is_number(const char *text);
/* It starts as 2024-01-31 does, and goes on only with a time. */
bool mw_db_sql_is_iso_date(const char *text);
/* Whether text that is no literal was likelier meant as SQL than as a string, as SYSDATE - 1 and f(x) are. */
bool mw_db_sql_looks_like_code(const char *text);
