/* Choosing among values, testing them, and refusing a row. A branch's checks count only where it is taken. */
#include "engine/convert/sql/functions/functions.h"

typedef struct branches {
    mw_sql_where *outer_where;
    mw_strings tests;
    MW_VEC(mw_sql_term) results;
} branches;

/* What follows is then evaluated only where the test is not true. */
static void add_branch(mw_sql *g, branches *all, const char *test, const mw_expr *call, size_t result)
{
    mw_sql_where *untaken = mw_sql_only_where(g, MW_SQL(g, "($1 IS TRUE)", test));
    MW_PUSH(g->arena, &all->tests, test);
    MW_PUSH(g->arena, &all->results, mw_sql_operand(g, call, result));
    g->where = untaken;
    mw_sql_only_where(g, MW_SQL(g, "($1 IS NOT TRUE)", test));
}

static mw_sql_term choose_among(mw_sql *g, branches *all, mw_sql_term otherwise, mw_type type)
{
    g->where = all->outer_where;
    if (type == MW_NULL)
        return mw_sql_of(MW_NULL, "NULL");
    MW_PUSH(g->arena, &all->results, otherwise);
    mw_sql_term result = mw_sql_unify(g, all->results.items, all->results.count, type);
    mw_strings cases = {0};
    for (size_t i = 0; i < all->tests.count; i++)
        MW_PUSH(g->arena, &cases, MW_SQL(g, "WHEN $1 THEN $2", all->tests.items[i], all->results.items[i].sql));
    result.sql = MW_SQL(g, "CASE $1 ELSE $2 END", mw_sql_list(g, &cases, " "), all->results.items[cases.count].sql);
    return result;
}

static mw_sql_term iif(mw_sql *g, const mw_expr *call)
{
    branches all = {.outer_where = g->where};
    add_branch(g, &all, mw_sql_truth(g, mw_sql_expression(g, call->operands[0])), call, 1);
    return choose_among(g, &all, call->child_count > 2 ? mw_sql_operand(g, call, 2) : mw_sql_literal(g, call->prepared),
                        call->type);
}

static mw_sql_term choose(mw_sql *g, const mw_expr *call)
{
    const char *index = mw_sql_argument(g, call, 0, NULL);
    branches all = {.outer_where = g->where};
    for (size_t i = 1; i < call->child_count; i++)
        add_branch(g, &all, MW_SQL(g, "($1 = $2)", index, mw_sql_number(g, (int64_t)i)), call, i);
    return choose_among(g, &all, mw_sql_of(MW_NULL, "NULL"), call->type);
}

/* What a call looks for. Its key is kept for the items that are held as it is. */
typedef struct sought {
    mw_sql_term term;
    bool ignores_case;
    const char *key;
} sought;

/* NULL is the same as NULL. */
static const char *is_same(mw_sql *g, sought *value, const mw_expr *call, size_t index)
{
    mw_sql_term item = mw_sql_operand(g, call, index);
    const char *keys[2];
    if (value->term.type == item.type && (item.type == MW_STRING || mw_sql_has_own_scale(value->term))) {
        value->key = value->key ? value->key : mw_sql_bind(g, mw_sql_key(g, value->term, value->ignores_case));
        keys[0] = value->key;
        keys[1] = mw_sql_key(g, item.type == MW_STRING ? item : mw_sql_of(MW_DECIMAL, mw_sql_decimal_text(g, item)),
                             value->ignores_case);
    } else {
        mw_sql_key_pair(g, value->term, item, value->ignores_case, keys);
    }
    bool may_be_null = !call->operands[index]->constant || mw_sql_is_always_null(call, index);
    return MW_SQL(g, may_be_null ? "($1 IS NOT DISTINCT FROM $2)" : "($1 = $2)", keys[0], keys[1]);
}

static mw_sql_term decode(mw_sql *g, const mw_expr *call)
{
    sought value = {.term = mw_sql_bound(g, mw_sql_operand(g, call, 0))};
    branches all = {.outer_where = g->where};
    size_t at = 1;
    for (; at + 1 < call->child_count; at += 2)
        add_branch(g, &all, is_same(g, &value, call, at), call, at + 1);
    return choose_among(g, &all, at < call->child_count ? mw_sql_operand(g, call, at) : mw_sql_of(MW_NULL, "NULL"),
                        call->type);
}

static bool ignores_case(mw_sql *g, const mw_expr *call)
{
    const mw_value *flag = mw_has_case_flag(call) ? mw_sql_need_constant(g, call, call->child_count - 1) : NULL;
    return flag && !mw_is_true(flag);
}

/* A test for each item. `value` is set to what is looked for. */
static mw_strings test_items(mw_sql *g, const mw_expr *call, const char **value)
{
    sought wanted = {.term = mw_sql_bound(g, mw_sql_operand(g, call, 0)), .ignores_case = ignores_case(g, call)};
    mw_sql_where *outer = mw_sql_only_where(g, MW_SQL(g, "($1 IS NOT NULL)", wanted.term.sql));
    mw_strings tests = {0};
    for (size_t i = 1, end = call->child_count - mw_has_case_flag(call); i < end; i++) {
        MW_PUSH(g->arena, &tests, is_same(g, &wanted, call, i));
        mw_sql_only_where(g, MW_SQL(g, "(NOT $1)", tests.items[i - 1]));
    }
    g->where = outer;
    *value = wanted.term.sql;
    return tests;
}

static mw_sql_term in(mw_sql *g, const mw_expr *call)
{
    const char *value;
    mw_strings tests = test_items(g, call, &value);
    return mw_sql_test(MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN $2 END", value, mw_sql_list(g, &tests, " OR ")));
}

static mw_sql_term index_of(mw_sql *g, const mw_expr *call)
{
    const char *value;
    mw_strings tests = test_items(g, call, &value);
    for (size_t i = 0; i < tests.count; i++)
        tests.items[i] = MW_SQL(g, "WHEN $1 THEN $2", tests.items[i], mw_sql_number(g, (int64_t)i + 1));
    return mw_sql_of(MW_INTEGER,
                     MW_SQL(g, "CASE WHEN $1 IS NULL THEN NULL $2 ELSE 0 END", value, mw_sql_list(g, &tests, " ")));
}

/* Of equal values, the first. */
static mw_sql_term extreme(mw_sql *g, const mw_expr *call)
{
    const char *beats = strcmp(call->function->name, "GREATEST") == 0 ? ">" : "<";
    bool is_caseless = ignores_case(g, call);
    mw_sql_term best = mw_sql_operand(g, call, 0);
    for (size_t i = 1, end = call->child_count - mw_has_case_flag(call); i < end; i++) {
        mw_sql_term pair[] = {mw_sql_bound(g, best), mw_sql_bound(g, mw_sql_operand(g, call, i))};
        const char *keys[2];
        mw_sql_key_pair(g, pair[0], pair[1], is_caseless, keys);
        best = mw_sql_unify(g, pair, MW_COUNT(pair), call->type);
        best.sql = MW_SQL(g, "CASE $2 $3 $1 WHEN TRUE THEN $5 WHEN FALSE THEN $4 END", keys[0], keys[1], beats,
                          pair[0].sql, pair[1].sql);
    }
    return best;
}

static mw_sql_term is_null(mw_sql *g, const mw_expr *call)
{
    return mw_sql_test(MW_SQL(g, "($1 IS NULL)", mw_sql_expression(g, call->operands[0]).sql));
}

static mw_sql_term fail(mw_sql *g, const mw_expr *call)
{
    mw_sql_fault fault = strcmp(call->function->name, "ABORT") == 0 ? MW_SQL_FATAL : MW_SQL_ROW_ERROR;
    mw_sql_check_that(g, fault, "TRUE", mw_sql_argument(g, call, 0, NULL), "");
    return mw_sql_of(MW_NULL, "NULL");
}

#define CONSTANT_FLAG .limits = "constant case flag"

const mw_sql_function mw_sql_choice_functions[] = {
    {.name = "IIF", .translate = iif},
    {.name = "DECODE", .translate = decode},
    {.name = "CHOOSE", .translate = choose},
    {.name = "IN", .translate = in, CONSTANT_FLAG},
    {.name = "INDEXOF", .translate = index_of, CONSTANT_FLAG},
    {.name = "GREATEST", .translate = extreme, CONSTANT_FLAG},
    {.name = "LEAST", .translate = extreme, CONSTANT_FLAG},
    {.name = "ISNULL", .translate = is_null},
    {.name = "ERROR", .translate = fail},
    {.name = "ABORT", .translate = fail},
    {0},
};
