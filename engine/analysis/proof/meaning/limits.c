/* The values that a function cannot give, whatever its arguments are. */
#include "engine/analysis/proof/meaning/derivation.h"

#include "engine/value/dates/date.h"
#include "engine/value/fields/field.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/decimal.h"
#include "engine/value/numbers/digits.h"
#include "engine/value/order/compare.h"

#include <math.h>

enum { VALUE_LENGTH_SHOWN = 40, NO_LIMIT = INT32_MAX };

/* An end that is NULL is no limit. */
typedef struct range {
    mw_value ends[2];
    bool is_open; /* it lacks its ends */
} range;

typedef struct whole_range {
    int64_t least, most;
} whole_range;

static const struct {
    const char *functions;
    whole_range range;
} fixed_ranges[] = {
    {"ABS SQRT EXP COUNT ASCII CHRCODE CRC32", {0, NO_LIMIT}},
    {"SIGN SIN COS TANH", {-1, 1}},
    {"IS_NUMBER IS_DATE IS_SPACES REG_MATCH IN RAND", {0, 1}},
};

static const whole_range date_parts[] = {
    [MW_YEAR] = {1, MW_LAST_YEAR}, [MW_MONTH] = {1, MW_MONTHS},    [MW_DAY] = {1, 31},
    [MW_HOUR] = {0, 23},           [MW_MINUTE] = {0, 59},          [MW_SECOND] = {0, 59},
    [MW_MILLISECOND] = {0, 999},   [MW_MICROSECOND] = {0, 999999}, [MW_NANOSECOND] = {0, 999999999},
};

static range between(whole_range whole)
{
    return (range){.ends = {mw_integer(whole.least), whole.most == NO_LIMIT ? mw_null() : mw_integer(whole.most)}};
}

static range range_of_remainder(const mw_expr *expr)
{
    const mw_value *divisor = mw_fixed_argument(expr, 1);
    if (!divisor || !mw_is_true(divisor))
        return (range){0};
    if (expr->type == MW_DOUBLE) {
        double size = fabs(mw_to_double(divisor));
        return (range){.ends = {mw_double(-size), mw_double(size)}, .is_open = true};
    }
    mw_value exact = mw_as_decimal(divisor);
    mw_int128 size = (mw_int128)mw_magnitude(exact.digits);
    return (range){.ends = {mw_decimal(-size, exact.scale), mw_decimal(size, exact.scale)}, .is_open = true};
}

/* Of a function or a port that reads text as a number. An exponent would let a short text spell a large one. */
static range range_of_reading(mw_reader *reader, const mw_derivation *derivation)
{
    enum { LONGEST_BOUNDED = 9 };
    const mw_date_format *format = mw_format_behind(derivation->from.unknown);
    int least, most;
    if (format && mw_format_range(format, &least, &most))
        return between((whole_range){least, most});
    if (!mw_is_one_of(derivation->expr, "TO_INTEGER TO_BIGINT TO_DECIMAL"))
        return (range){0};
    size_t length = mw_lengths_of(reader, &derivation->operands[0]).most;
    if (!length || length > LONGEST_BOUNDED)
        return (range){0};
    return between((whole_range){1 - (int64_t)mw_powers_of_ten[length - 1], (int64_t)mw_powers_of_ten[length] - 1});
}

static range range_of_writing(mw_arena *arena, const mw_date_format *format)
{
    int ends[2], width = (int)mw_format_lengths(format).most;
    range written = {0};
    for (size_t i = 0; i < MW_COUNT(ends) && mw_format_range(format, &ends[0], &ends[1]); i++)
        written.ends[i] = mw_string(mw_str_of(mw_printf(arena, "%0*d", width, ends[i])));
    return written;
}

static range range_of_date_part(const mw_derivation *derivation)
{
    mw_date_part part = *(const mw_date_part *)derivation->expr->prepared;
    const mw_unknown *date = derivation->from.unknown;
    return between(part > MW_DAY && date && date->type.type == MW_DATE ? (whole_range){0} : date_parts[part]);
}

static range range_of(mw_reader *reader, const mw_unknown *unknown)
{
    const mw_derivation *derivation = unknown->derivation;
    const mw_expr *expr = derivation->expr;
    if (mw_format_written_by(expr))
        return range_of_writing(reader->logic->arena, mw_format_written_by(expr));
    if (!mw_type_is_numeric(unknown->type.type))
        return (range){0};
    if (derivation->step || mw_is_one_of(expr, "TO_INTEGER TO_BIGINT TO_DECIMAL TO_FLOAT"))
        return range_of_reading(reader, derivation);
    for (size_t i = 0; i < MW_COUNT(fixed_ranges); i++)
        if (mw_is_one_of(expr, fixed_ranges[i].functions))
            return between(fixed_ranges[i].range);
    if (mw_is_one_of(expr, "LENGTH INSTR")) {
        mw_lengths lengths = mw_lengths_of(reader, &derivation->operands[0]);
        return between((whole_range){mw_is_one_of(expr, "LENGTH") ? (int64_t)lengths.least : 0,
                                     lengths.most < MW_MAX_TEXT_SIZE ? (int64_t)lengths.most : NO_LIMIT});
    }
    const mw_value *exponent = mw_is_one_of(expr, "POWER") ? mw_fixed_argument(expr, 1) : NULL;
    if (exponent && fmod(mw_to_double(exponent), 2) == 0)
        return between((whole_range){0, NO_LIMIT});
    if (mw_is_one_of(expr, "INDEXOF"))
        return between((whole_range){0, (int64_t)expr->child_count - 1 - mw_has_case_flag(expr)});
    if (mw_is_one_of(expr, "GET_DATE_PART") && mw_fixed_argument(expr, 1))
        return range_of_date_part(derivation);
    return mw_is_one_of(expr, "MOD %") ? range_of_remainder(expr) : (range){0};
}

void mw_hint_limits(mw_reader *reader, mw_unknown *unknown)
{
    range limits = range_of(reader, unknown);
    for (size_t i = 0; i < MW_COUNT(limits.ends); i++)
        if (!mw_is_null(&limits.ends[i]))
            mw_hint(reader->logic, unknown, (mw_cut){.value = limits.ends[i]});
}

static const char *why_out_of_range(mw_reader *reader, const mw_unknown *unknown, const mw_value *value)
{
    static const char *const phrases[2][2] = {{"never below", "never above"}, {"always above", "always below"}};
    mw_arena *arena = reader->logic->arena;
    const mw_derivation *derivation = unknown->derivation;
    range limits = range_of(reader, unknown);
    for (size_t i = 0; i < MW_COUNT(limits.ends); i++) {
        const mw_value *end = &limits.ends[i];
        int beyond = mw_is_null(end) ? -1 : mw_value_compare(value, end) * (i ? 1 : -1);
        if (beyond > 0 || (beyond == 0 && limits.is_open))
            return mw_printf(arena, "%s is %s %s",
                             derivation->step ? derivation->step->name : mw_cite_part(arena, derivation->expr),
                             phrases[limits.is_open][i], mw_value_describe(arena, end, VALUE_LENGTH_SHOWN));
    }
    return NULL;
}

/* Rounding twice is rounding once, so it gives only values that it leaves as they are. */
static const char *why_not_round(mw_reader *reader, const mw_expr *expr, const mw_value *value)
{
    mw_value rounded;
    if (!mw_is_one_of(expr, "ROUND TRUNC CEIL FLOOR LAST_DAY") || !mw_can_apply(expr, 0) ||
        !mw_apply(reader, &(mw_derivation){.expr = expr}, value, &rounded) || mw_value_same(value, &rounded))
        return NULL;
    if (mw_is_one_of(expr, "LAST_DAY"))
        return "LAST_DAY gives only the last day of a month";
    const char *lost = !mw_type_is_date(expr->type)                      ? "such fine digits"
                       : *(const mw_date_part *)expr->prepared == MW_DAY ? "a time of day"
                                                                         : "such a fine part of a date";
    return mw_printf(reader->logic->arena, "%s never leaves %s", mw_cite_part(reader->logic->arena, expr), lost);
}

static const char *why_not_found(mw_reader *reader, const mw_derivation *derivation, const mw_value *place)
{
    const mw_value *sought = mw_is_one_of(derivation->expr, "INSTR") ? mw_fixed_argument(derivation->expr, 1) : NULL;
    return sought && mw_is_true(place) ? mw_why_not_inside(reader, &derivation->operands[0], sought->text) : NULL;
}

const char *mw_why_impossible(mw_reader *reader, const mw_unknown *unknown, const mw_point *point)
{
    const mw_derivation *derivation = unknown->derivation;
    if (unknown->type.type == MW_STRING)
        return mw_why_not_text(reader, unknown, point) ?: why_out_of_range(reader, unknown, &point->value);
    const char *reason =
        why_out_of_range(reader, unknown, &point->value) ?: why_not_found(reader, derivation, &point->value);
    bool is_a_result = derivation->expr && point->is_alone && point->value.type == derivation->expr->type;
    return reason || !is_a_result ? reason : why_not_round(reader, derivation->expr, &point->value);
}

const char *mw_why_ruled_out(mw_reader *reader, const mw_unknown *unknown, const mw_point *point)
{
    const mw_derivation *derivation = unknown->derivation;
    mw_type common;
    if (!derivation || !mw_type_common(unknown->type.type, point->value.type, &common) || --reader->logic->budget <= 0)
        return NULL;
    const char *reason = mw_why_impossible(reader, unknown, point);
    if (derivation->step && common != MW_STRING)
        MW_EACH (each, derivation->operands)
            reason = reason || !each->unknown ? reason : mw_why_ruled_out(reader, each->unknown, point);
    return reason;
}
