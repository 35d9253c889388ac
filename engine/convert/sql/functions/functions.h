/* The translation of each function: a table for each family, which ends in NULL. */
#pragma once

#include "engine/convert/sql/expressions/expression.h"
#include "engine/convert/sql/functions/support.h"

typedef struct mw_sql_function {
    const char *name;
    /* Either a template over the arguments, or a function. */
    const char *template;
    mw_sql_term (*translate)(mw_sql *g, const mw_expr *call);
    const char *word;   /* that a dialect must have, or NULL */
    const char *limits; /* for the manual: the calls that are refused, or NULL */
    bool needs_c_maths; /* other libraries may give another last bit */
} mw_sql_function;

extern const mw_sql_function mw_sql_choice_functions[], mw_sql_text_functions[], mw_sql_pattern_functions[],
    mw_sql_number_functions[], mw_sql_date_functions[];

mw_sql_term mw_sql_call(mw_sql *g, const mw_expr *call);
bool mw_sql_knows_function(const char *name);

/* An argument that may be read several times, or `otherwise` when it is left out. */
const char *mw_sql_argument(mw_sql *g, const mw_expr *call, size_t index, const char *otherwise);
/* NULL after refusing the call, when the argument is not known before the first row. It may be a NULL value. */
const mw_value *mw_sql_need_constant(mw_sql *g, const mw_expr *call, size_t index);
/* Whether the argument is a constant that is not NULL and is at least `least`. */
bool mw_sql_is_at_least(const mw_expr *call, size_t index, int64_t least);
/* Whether an argument is NULL on every row. Such a call of most functions is NULL without a translation. */
bool mw_sql_is_always_null(const mw_expr *call, size_t index);

typedef struct mw_sql_pattern_group {
    bool may_be_empty, may_be_unset;
} mw_sql_pattern_group;

/* A regular expression, spelt so that it means on the engine what it means to PCRE2. */
typedef struct mw_sql_pattern {
    const char *text;
    bool may_be_empty, is_anchored, ignores_case;
    bool has_choices;                    /* alternatives or lazy repeats */
    bool needs_ascii;                    /* the engines' \b knows no other letters */
    MW_VEC(mw_sql_pattern_group) groups; /* from group 1 */
} mw_sql_pattern;

/* False after refusing it. */
bool mw_sql_translate_pattern(mw_sql *g, mw_str source, mw_sql_pattern *pattern);
/* Appends text as it stands in the replacement for a pattern. */
void mw_sql_add_replacement(mw_sql *g, mw_buf *out, mw_str text);

/* ROUND or TRUNC of a date. */
mw_sql_term mw_sql_round_date(mw_sql *g, const mw_expr *call, bool to_nearest);
