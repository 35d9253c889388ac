/* Which functions a dialect translates. */
#pragma once

#include "engine/convert/sql/script/script.h"
#include "engine/expr/function.h"

/* What a dialect makes of a function or a kind of node. */
typedef struct mw_sql_support {
    bool is_translated;
    const char *limits; /* what is refused even so, or NULL */
} mw_sql_support;

mw_sql_support mw_sql_function_support(const mw_sql_dialect *dialect, const mw_function *function);
