/* The aggregate functions. Whatever rounds as it goes is folded over a group's values in their order. */
#include "engine/convert/sql/nodes/measures.h"

enum { HIGHEST_RANK = 100, MEDIAN_RANK = 50, PERCENT_SCALE = 2 };

static const char *add_total(mw_sql *g, mw_sql_grouping *grouping, const mw_measure *measure, const char *aggregate)
{
    const char *name = mw_sql_column_name(g, mw_printf(g->arena, "_%s", measure->port));
    MW_PUSH(g->arena, &grouping->totals, MW_SQL(g, "$1 AS $2", aggregate, name));
    return name;
}

static mw_sql_term value_of(mw_sql *g, const mw_measure *measure)
{
    const char *filter = measure->filter ? mw_sql_truth(g, mw_sql_expression(g, measure->filter)) : NULL;
    mw_sql_only_where(g, filter ? MW_SQL(g, "($1 IS TRUE)", filter) : NULL);
    mw_sql_term value =
        measure->value ? mw_sql_value(g, mw_sql_expression(g, measure->value)) : mw_sql_of(MW_INTEGER, "1");
    g->where = NULL;
    value = mw_sql_widen(g, value, measure->takes == MW_NULL ? measure->gives : measure->takes);
    bool takes_zero = measure->value && measure->null_is_zero;
    if (takes_zero && value.type == MW_DECIMAL) {
        /* That zero has no digits after its point, whatever the others have. */
        value.sql = MW_SQL(g, "coalesce($1, '0')", mw_sql_decimal_text(g, value));
        value.scale = MW_SQL_OWN_SCALE;
    } else if (takes_zero) {
        value.sql = MW_SQL(g, "coalesce($1, 0)", value.sql);
    }
    if (filter)
        value.sql = MW_SQL(g, "CASE WHEN $1 THEN $2 END", filter, value.sql);
    return mw_sql_bound(g, value);
}

static void gather_sum(mw_sql *g, mw_sql_measure *sum, mw_sql_grouping *grouping)
{
    const char *value = sum->value.sql, *total;
    if (sum->value.type == MW_DOUBLE) {
        total = MW_SQL(g, "@in_order($1, `_row`)", value);
    } else if (!mw_sql_has_own_scale(sum->value)) {
        total = MW_SQL(g, "sum($1)", mw_sql_at_scale(g, sum->value, sum->value.scale).sql);
    } else {
        const char *scale = MW_SQL_BIND(g, "max($1) OVER ($2)", mw_sql_places(g, value), grouping->partition);
        const char *size = MW_SQL_BIND(g, "sum(abs(CAST($1 AS DOUBLE))) OVER ($2)", value, grouping->partition);
        const char *is_exact = MW_SQL(g, "($1 < 0.99 * power(10, 38 - $2))", size, scale);
        const char *is_beyond = sum->value.is_long ? MW_SQL(g, "$1 > 1e33", size) : MW_SQL(g, "NOT $1", is_exact);
        mw_sql_fail_job_where(g, MW_SQL(g, "$1 AND $2 IS NOT NULL", is_beyond, value), value,
                              "has too many digits to be added up");
        if (sum->value.is_long)
            sum->addends = add_total(
                g, grouping, sum->measure,
                MW_SQL(g, "@in_order($1, `_row`)", MW_SQL_BIND(g, "CASE WHEN NOT $1 THEN $2 END", is_exact, value)));
        total = MW_SQL(g, "sum(CASE WHEN $1 THEN $2 END)", is_exact, mw_sql_digits_at(g, value, scale));
        sum->scale = add_total(g, grouping, sum->measure, MW_SQL(g, "max($1)", scale));
    }
    sum->total = add_total(g, grouping, sum->measure, total);
}

/* A sum of more than 38 digits is rounded after each value. */
static const char *add_next(mw_sql *g, mw_sql_term like)
{
    mw_sql_term so_far = like, next = like;
    so_far.sql = MW_SQL_FIXED(g, "`_a`");
    next.sql = MW_SQL_FIXED(g, "`_b`");
    mw_sql_start_lambda(g);
    return mw_sql_end_lambda(g, mw_sql_decimal_operation(g, MW_OP_ADD, so_far, next).sql);
}

static mw_sql_term sum_of(mw_sql *g, const mw_sql_measure *sum)
{
    if (sum->value.type == MW_DOUBLE) {
        const char *real = MW_SQL_BIND(g, "CASE WHEN @size($1) > 0 THEN @fold($1, `_a` + `_b`) END", sum->total);
        return mw_sql_finite(g, real);
    }
    if (sum->scale) {
        mw_sql_term text = mw_sql_of(MW_DECIMAL, mw_sql_spell_digits(g, sum->total, sum->scale));
        text.is_long = sum->value.is_long;
        if (sum->addends)
            text.sql = MW_SQL(g, "CASE WHEN @size($1) > 0 THEN @fold($1, $2) ELSE $3 END", sum->addends,
                              add_next(g, text), text.sql);
        return text;
    }
    mw_sql_term total = {.sql = sum->total, .type = MW_DECIMAL, .scale = sum->value.scale};
    mw_sql_check_that(g, MW_SQL_ROW_ERROR,
                      MW_SQL(g, "length(translate($1, '-.', '')) > 38", mw_sql_decimal_text(g, total)), NULL,
                      "the sum overflows");
    return total;
}

/* As engine/kinds/aggregator/totals.c: each item is a count, a mean and a sum of squares. */
static void gather_spread(mw_sql *g, mw_sql_measure *spread, mw_sql_grouping *grouping)
{
    mw_sql_term first = spread->value;
    first.sql = MW_SQL_BIND(g, "min_by($1, CASE WHEN $1 IS NOT NULL THEN `_row` END) OVER ($2)", first.sql,
                            grouping->partition);
    mw_sql_term exact =
        mw_sql_arithmetic(g, MW_OP_SUBTRACT, spread->value, first, first.type == MW_DOUBLE ? MW_DOUBLE : MW_DECIMAL);
    const char *distance = mw_sql_bind(g, mw_sql_widen(g, exact, MW_DOUBLE).sql);
    const char *item =
        MW_SQL(g, "CASE WHEN $1 IS NOT NULL THEN @list($2) END", distance, MW_SQL(g, "1e0, $1, 0e0", distance));
    spread->total = add_total(g, grouping, spread->measure, MW_SQL(g, "@in_order($1, `_row`)", mw_sql_bind(g, item)));
}

static mw_sql_term spread_of(mw_sql *g, const mw_sql_measure *spread)
{
    const char *count = MW_SQL_FIXED(g, "(@item(`_a`, 1) + 1e0)"),
               *step = MW_SQL_FIXED(g, "(@item(`_b`, 2) - @item(`_a`, 2))");
    const char *mean = MW_SQL(g, "(@item(`_a`, 2) + $1 / $2)", step, count);
    const char *next = MW_SQL(g, "$1, $2, @item(`_a`, 3) + $3 * (@item(`_b`, 2) - $2)", count, mean, step);
    const char *variance = MW_SQL(g, "CASE WHEN $1 > 0 THEN @item(@fold($2, @list($3)), 3) / greatest($1 - 1, 1) END",
                                  spread->count, spread->total, next);
    mw_sql_term result = mw_sql_finite(g, variance);
    return spread->measure->kind == MW_AGGREGATE_STDDEV ? mw_sql_of(MW_DOUBLE, MW_SQL(g, "sqrt($1)", result.sql))
                                                        : result;
}

/* Decimals that are equal may differ in their text, and the earliest of them counts. */
static const char *key_then_row(mw_sql *g, mw_sql_term value, bool is_reversed)
{
    return MW_SQL_BIND(g, "$1 || lpad(CAST($2`_row` AS @text), 19, '0')", mw_sql_key(g, value, false),
                       is_reversed ? "9223372036854775807 - " : "");
}

static const char *chosen(mw_sql *g, mw_aggregate_kind kind, mw_sql_term value)
{
    const char *end = kind == MW_AGGREGATE_MIN || kind == MW_AGGREGATE_FIRST ? "min" : "max";
    if (kind == MW_AGGREGATE_FIRST || kind == MW_AGGREGATE_LAST)
        return MW_SQL(g, "$1_by($2, CASE WHEN $2 IS NOT NULL THEN `_row` END)", end, value.sql);
    if (mw_sql_has_own_scale(value))
        return MW_SQL(g, "$1_by($2, $3)", end, value.sql, key_then_row(g, value, kind == MW_AGGREGATE_MAX));
    return MW_SQL(g, "$1($2)", end, value.sql);
}

static int64_t rank_of(mw_sql *g, const mw_measure *measure)
{
    const mw_value *rank = measure->rank ? measure->rank->constant : NULL;
    if (rank && rank->type == MW_INTEGER && rank->integer >= 0 && rank->integer <= HIGHEST_RANK)
        return rank->integer;
    if (measure->rank)
        mw_sql_refuse(g, "PERCENTILE needs a constant whole percent from 0 to %d", HIGHEST_RANK);
    return MEDIAN_RANK;
}

static mw_sql_term weighted(mw_sql *g, mw_sql_term term, const char *percent)
{
    mw_sql_term weight = {.sql = MW_SQL(g, "CAST(CAST($1 AS DECIMAL(3, 0)) * 0.01 AS DECIMAL(38, 2))", percent),
                          .type = MW_DECIMAL,
                          .scale = PERCENT_SCALE};
    return mw_sql_arithmetic(g, MW_OP_MULTIPLY, term, weight, term.type);
}

static mw_sql_term percentile_of(mw_sql *g, const mw_sql_measure *ranked)
{
    const mw_type type = ranked->measure->gives;
    const char *hundredths = MW_SQL(g, "(($1 + 1) * $2)", ranked->count, mw_sql_number(g, rank_of(g, ranked->measure)));
    const char *whole = MW_SQL_BIND(g, "CAST(@quotient($1, 100) AS BIGINT)", hundredths);
    const char *percent =
        MW_SQL_BIND(g, "CASE WHEN $1 >= 1 AND $1 < $2 THEN $3 % 100 ELSE 0 END", whole, ranked->count, hundredths);
    mw_sql_term ends[] = {ranked->value, ranked->value};
    for (size_t i = 0; i < MW_COUNT(ends); i++) {
        ends[i].sql =
            MW_SQL(g, "@item($1, greatest(least($2 + $3, $4), 1))", ranked->total, whole, i ? "1" : "0", ranked->count);
        ends[i] = mw_sql_bound(g, mw_sql_widen(g, ends[i], type));
    }
    mw_sql_term low = weighted(g, ends[0], MW_SQL(g, "100 - $1", percent)), high = weighted(g, ends[1], percent);
    mw_sql_term between = mw_sql_arithmetic(g, MW_OP_ADD, low, high, type);
    const char *is_low =
        MW_SQL(g, "$1 = 0 OR $2 = $3", percent, mw_sql_key(g, ends[0], false), mw_sql_key(g, ends[1], false));
    if (type == MW_DOUBLE)
        return mw_sql_of(type, MW_SQL(g, "CASE WHEN $1 THEN $2 ELSE $3 END", is_low, ends[0].sql, between.sql));
    /* The weights added two places, which go again where they are zeros. */
    mw_sql_term result = mw_sql_of(type, MW_SQL(g, "CASE WHEN $1 THEN $2 ELSE @swap($3, $4, '') END", is_low,
                                                mw_sql_decimal_text(g, ends[0]), mw_sql_decimal_text(g, between),
                                                mw_sql_string(g, "\\.00\\z|00?\\z")));
    if (between.is_long)
        mw_sql_fail_job_where(g, MW_SQL(g, "NOT ($1) AND length($2) > 37", is_low, between.sql), between.sql,
                              "has too many digits for a percentile");
    result.is_long = between.is_long;
    return result;
}

mw_sql_measure mw_sql_gather(mw_sql *g, const mw_measure *measure, mw_sql_grouping *grouping)
{
    mw_sql_measure gathered = {.measure = measure, .value = value_of(g, measure)};
    const mw_aggregate_kind kind = measure->kind;
    const mw_sql_term value = gathered.value;
    bool is_spread = kind == MW_AGGREGATE_STDDEV || kind == MW_AGGREGATE_VARIANCE;
    if (kind == MW_AGGREGATE_COUNT || kind == MW_AGGREGATE_AVG || is_spread || mw_is_ranked(measure))
        gathered.count = add_total(g, grouping, measure, MW_SQL(g, "count($1)", value.sql));
    if (kind == MW_AGGREGATE_SUM || kind == MW_AGGREGATE_AVG)
        gather_sum(g, &gathered, grouping);
    else if (is_spread)
        gather_spread(g, &gathered, grouping);
    else if (mw_is_ranked(measure))
        gathered.total = add_total(g, grouping, measure,
                                   MW_SQL(g, "@in_order($1, $2)", value.sql,
                                          mw_sql_has_own_scale(value) ? key_then_row(g, value, false) : value.sql));
    else if (kind != MW_AGGREGATE_COUNT)
        gathered.total = add_total(g, grouping, measure, chosen(g, kind, value));
    return gathered;
}

mw_sql_term mw_sql_measure_result(mw_sql *g, const mw_sql_measure *gathered)
{
    const mw_measure *measure = gathered->measure;
    mw_sql_term result = gathered->value;
    switch (measure->kind) {
    case MW_AGGREGATE_COUNT:
        return mw_sql_of(MW_INTEGER, gathered->count);
    case MW_AGGREGATE_SUM:
        return mw_sql_cast(g, sum_of(g, gathered), (mw_datatype){.type = measure->gives});
    case MW_AGGREGATE_AVG:
        return mw_sql_arithmetic(g, MW_OP_DIVIDE, sum_of(g, gathered), mw_sql_of(MW_INTEGER, gathered->count),
                                 measure->gives);
    case MW_AGGREGATE_STDDEV:
    case MW_AGGREGATE_VARIANCE:
        return spread_of(g, gathered);
    case MW_AGGREGATE_MEDIAN:
    case MW_AGGREGATE_PERCENTILE:
        return percentile_of(g, gathered);
    default:
        result.sql = gathered->total;
        return result;
    }
}
