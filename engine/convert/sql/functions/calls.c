/* Calls of functions, through the tables in functions/. */
#include "engine/convert/sql/functions/functions.h"

enum { MOST_ARGUMENTS = 9 };

static const mw_sql_function *find_function(const char *name)
{
    static const mw_sql_function *const families[] = {mw_sql_choice_functions, mw_sql_text_functions,
                                                      mw_sql_pattern_functions, mw_sql_number_functions,
                                                      mw_sql_date_functions};
    for (size_t i = 0; i < MW_COUNT(families); i++)
        for (const mw_sql_function *function = families[i]; function->name; function++)
            if (strcmp(function->name, name) == 0)
                return function;
    return NULL;
}

bool mw_sql_knows_function(const char *name)
{
    return find_function(name) != NULL;
}

mw_sql_support mw_sql_function_support(const mw_sql_dialect *dialect, const mw_function *function)
{
    if (function->aggregate)
        return (mw_sql_support){true, function->aggregate == MW_AGGREGATE_PERCENTILE ? "constant percent" : NULL};
    const mw_sql_function *found = find_function(function->name);
    if (!found || (found->word && !mw_sql_word_named(dialect, mw_str_of(found->word))))
        return (mw_sql_support){0};
    return (mw_sql_support){true, found->needs_c_maths && !dialect->has_c_maths ? "when rounded" : found->limits};
}

const char *mw_sql_argument(mw_sql *g, const mw_expr *call, size_t index, const char *otherwise)
{
    static const mw_type null_as[MW_TAKES_VARIABLE + 1] = {
        [MW_TAKES_TEXT] = MW_STRING,     [MW_TAKES_STRING] = MW_STRING, [MW_TAKES_BYTES] = MW_STRING,
        [MW_TAKES_INTEGER] = MW_INTEGER, [MW_TAKES_DOUBLE] = MW_DOUBLE, [MW_TAKES_DATE] = MW_DATE};
    if (index >= call->child_count)
        return otherwise;
    mw_sql_term term = mw_sql_operand(g, call, index);
    if (term.type == MW_NULL) {
        term = mw_sql_widen(g, term, null_as[mw_function_param(call->function, index, call->child_count)->takes]);
        /* DuckDB gives no type to text that is joined with a constant NULL, but does where that is a column. */
        if (term.type != MW_NULL)
            return mw_sql_add_column(g, NULL, term.sql);
    }
    bool is_literal = call->operands[index]->constant && term.sql[0] == '\'' && !g->options->computes_constants;
    return is_literal ? term.sql : mw_sql_bind(g, term.sql);
}

const mw_value *mw_sql_need_constant(mw_sql *g, const mw_expr *call, size_t index)
{
    const mw_value *value = call->operands[index]->constant;
    if (!value)
        mw_sql_refuse(g, "%s needs a constant as its argument \"%s\"", call->function->name,
                      mw_function_param(call->function, index, call->child_count)->name);
    return value;
}

bool mw_sql_is_at_least(const mw_expr *call, size_t index, int64_t least)
{
    const mw_value *value = call->operands[index]->constant;
    return value && value->type == MW_INTEGER && value->integer >= least && value->integer <= INT16_MAX;
}

bool mw_sql_is_always_null(const mw_expr *call, size_t index)
{
    const mw_expr *operand = call->operands[index];
    return operand->type == MW_NULL || (operand->constant && mw_is_null(operand->constant));
}

/* The other arguments are still worked out, as they may fail. */
static bool gives_null(mw_sql *g, const mw_expr *call)
{
    bool has_null = false;
    for (size_t i = 0; i < call->child_count && (call->function->flags & MW_FN_NULL_IN_NULL_OUT); i++)
        has_null |= mw_sql_is_always_null(call, i);
    for (size_t i = 0; i < call->child_count && has_null; i++)
        mw_sql_argument(g, call, i, NULL);
    return has_null;
}

mw_sql_term mw_sql_call(mw_sql *g, const mw_expr *call)
{
    const char *name = call->function->name;
    const mw_sql_function *function = find_function(name);
    if (!mw_sql_function_support(g->dialect, call->function).is_translated)
        return mw_sql_refuse(g,
                             call->function->flags & MW_FN_NEEDS_ORDER
                                 ? "%s depends on earlier rows"
                                 : "%s has no translation that gives the same result",
                             name);
    if (gives_null(g, call))
        return mw_sql_of(MW_NULL, "NULL");
    if (function->needs_c_maths && !g->dialect->has_c_maths && !g->is_rounded)
        return mw_sql_refuse(g, "the last digit of %s may differ; put it inside ROUND", name);
    g->is_inexact |= function->needs_c_maths && !g->dialect->has_c_maths;
    if (function->translate)
        return function->translate(g, call);
    const char *arguments[MOST_ARGUMENTS] = {0};
    for (size_t i = 0; i < call->child_count; i++)
        arguments[i] = mw_sql_argument(g, call, i, NULL);
    return mw_sql_of(call->type, mw_sql_expand(g->arena, g->dialect, function->template, arguments));
}
