/* An expression's tree as SQL: its ports, constants and operators. */
#pragma once

#include "engine/convert/sql/values/values.h"

/* How calls are translated. Functions and lookups translate their arguments as expressions, so they build on this. */
typedef struct mw_sql_callees {
    mw_sql_term (*call_function)(mw_sql *g, const mw_expr *call);
    mw_sql_term (*call_lookup)(mw_sql *g, const mw_expr *call);
    bool (*knows_function)(const char *name); /* it has a translation, in some dialect */
} mw_sql_callees;

/* NULL for a slot that nothing fills. */
mw_sql_term mw_sql_slot(const mw_sql *g, uint32_t slot);
mw_sql_term mw_sql_expression(mw_sql *g, const mw_expr *expr);
/* As a value that is then rounded to these places, so that it may use functions whose last bit differs. */
mw_sql_term mw_sql_to_be_rounded(mw_sql *g, const mw_expr *expr, int places);
/* Of an operator or a call, as a value. */
mw_sql_term mw_sql_operand(mw_sql *g, const mw_expr *expr, size_t index);
mw_sql_term mw_sql_arithmetic(mw_sql *g, mw_operator op, mw_sql_term a, mw_sql_term b, mw_type type);
mw_sql_term mw_sql_comparison(mw_sql *g, const mw_expr *expr, bool ignores_case);
mw_sql_term mw_sql_concatenation(mw_sql *g, const mw_expr *expr);

mw_sql_term mw_sql_negate(mw_sql *g, mw_sql_term term);
/* The time at which the job started. */
mw_sql_term mw_sql_clock(mw_sql *g);
