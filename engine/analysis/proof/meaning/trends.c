/* How a result moves with its argument. Rounding may make two results equal, but never swaps them. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/dates/date.h"
#include "engine/value/order/compare.h"

static const mw_trend rising = {.direction = 1};

static int order_with(const mw_value *number, int64_t other)
{
    mw_value value = mw_integer(other);
    int order = mw_value_compare(number, &value);
    return (order > 0) - (order < 0);
}

static unsigned drift_by(int sign, bool may_stay)
{
    return (sign > 0 ? MW_ABOVE : sign < 0 ? MW_BELOW : MW_SAME) | (may_stay ? MW_SAME : 0);
}

static mw_trend trend_of_operator(const mw_derivation *derivation)
{
    const mw_expr *expr = derivation->expr;
    if (expr->kind == MW_EXPR_UNARY)
        return (mw_trend){.direction = expr->op == MW_OP_ADD ? 1 : -1};
    const mw_value *other = mw_fixed_argument(expr, !derivation->subject);
    int sign = order_with(other, 0);
    if (expr->op == MW_OP_MULTIPLY || (expr->op == MW_OP_DIVIDE && !derivation->subject))
        return (mw_trend){.direction = sign < 0 ? -1 : 1};
    if (expr->op == MW_OP_SUBTRACT && derivation->subject)
        return (mw_trend){.direction = -1};
    if (expr->op != MW_OP_ADD && expr->op != MW_OP_SUBTRACT)
        return (mw_trend){.keeps_sign = expr->op == MW_OP_REMAINDER && !derivation->subject};
    /* A large double swallows anything small, and a decimal of 38 digits a fraction. */
    bool may_stay = expr->type == MW_DOUBLE || (order_with(other, -1) > 0 && order_with(other, 1) < 0);
    return (mw_trend){.direction = 1, .drift = drift_by(expr->op == MW_OP_ADD ? sign : -sign, may_stay)};
}

static mw_trend trend_of_number(const mw_derivation *derivation)
{
    const mw_expr *expr = derivation->expr;
    if (expr->kind == MW_EXPR_CONVERT)
        return rising;
    if (expr->kind != MW_EXPR_CALL)
        return trend_of_operator(derivation);
    if (derivation->subject)
        return (mw_trend){0};
    if (mw_is_one_of(expr, "ABS"))
        return (mw_trend){.direction = 1, .turns = true, .drift = MW_ABOVE | MW_SAME};
    if (mw_is_one_of(expr, "CEIL FLOOR"))
        return (mw_trend){.direction = 1, .drift = drift_by(mw_is_one_of(expr, "CEIL") ? 1 : -1, true)};
    return (mw_trend){.direction = mw_is_one_of(expr, "ROUND TRUNC SIGN SQRT TO_INTEGER TO_BIGINT TO_FLOAT TO_DECIMAL"),
                      .keeps_sign = mw_is_one_of(expr, "MOD")};
}

/* Where two days become one and keep their times, as at the end of a month, the later may come out earlier. */
static mw_trend trend_of_date(const mw_expr *expr, bool has_time)
{
    const mw_date_format *format = mw_format_written_by(expr);
    if (format)
        return (mw_trend){.direction = mw_format_sorts(format)};
    if (mw_is_one_of(expr, "ROUND TRUNC"))
        return (mw_trend){.direction = 1, .drift = mw_is_one_of(expr, "TRUNC") ? MW_BELOW | MW_SAME : 0};
    if (mw_is_one_of(expr, "LAST_DAY"))
        return (mw_trend){.direction = !has_time, .drift = MW_ABOVE | MW_SAME};
    if (!mw_is_one_of(expr, "GET_DATE_PART ADD_TO_DATE"))
        return (mw_trend){0};
    mw_date_part part = *(const mw_date_part *)expr->prepared;
    if (mw_is_one_of(expr, "GET_DATE_PART"))
        return (mw_trend){.direction = part == MW_YEAR};
    return (mw_trend){.direction = part >= MW_DAY || !has_time,
                      .drift = drift_by(order_with(mw_fixed_argument(expr, 2), 0), false)};
}

bool mw_counts_days_or_less(const mw_expr *expr)
{
    return mw_is_one_of(expr, "DATE_DIFF") && mw_fixed_argument(expr, 2) &&
           *(const mw_date_part *)expr->prepared >= MW_DAY;
}

static mw_trend trend_of_port(const mw_step *step, mw_type from, mw_type to)
{
    mw_type common;
    if (!mw_type_common(from, to, &common))
        return (mw_trend){0};
    if (!step->convert_to)
        return (mw_trend){.direction = 1, .is_prefix = to == MW_STRING, .drift = MW_SAME};
    /* A strict port with a scale reads a double to 15 digits or to 17, whichever suits the scale. */
    bool may_swap = to == MW_DECIMAL && step->convert_to->datatype.strictness == MW_STRICT &&
                    (step->expr ? step->expr->type == MW_DOUBLE : from == MW_DOUBLE);
    return (mw_trend){.direction = !may_swap, .is_prefix = to == MW_STRING};
}

mw_trend mw_trend_of(const mw_unknown *unknown)
{
    const mw_derivation *derivation = unknown->derivation;
    const mw_expr *expr = derivation->expr;
    mw_type from = derivation->from.unknown->type.type;
    if (from == MW_NULL)
        return (mw_trend){0};
    if (derivation->step)
        return trend_of_port(derivation->step, from, unknown->type.type);
    if (mw_type_is_numeric(from) && mw_type_is_numeric(expr->type))
        return trend_of_number(derivation);
    /* Centuries apart, a time with nanoseconds is rounded in another way than its neighbours. */
    if (from == MW_DATE && mw_counts_days_or_less(expr))
        return (mw_trend){.direction = derivation->subject ? -1 : 1};
    if (derivation->subject)
        return (mw_trend){0};
    if (mw_type_is_date(from))
        return trend_of_date(expr, from == MW_DATETIME);
    const mw_value *start = mw_is_one_of(expr, "SUBSTR") ? mw_fixed_argument(expr, 1) : NULL;
    bool is_prefix = start && (start->integer == 0 || start->integer == 1);
    return (mw_trend){.direction = is_prefix, .is_prefix = is_prefix};
}
