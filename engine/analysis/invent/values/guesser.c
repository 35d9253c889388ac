/* Reading the operands of a call, and offering guesses in the type of the one that may change. */
#include "engine/analysis/invent/values/guesser.h"

#include "engine/analysis/invent/values/text_edits.h"
#include "engine/value/numbers/arithmetic.h"
#include "engine/value/numbers/real.h"
#include "engine/value/order/compare.h"

#include <math.h>

enum { CENTS = 2 };

static void add(const mw_guesser *guesser, mw_value value)
{
    mw_guesses *guesses = guesser->guesses;
    if (guesses->count - guesser->first >= MW_MOST_GUESSES)
        return;
    for (size_t i = guesser->first; i < guesses->count; i++)
        if (mw_value_same(&guesses->items[i], &value))
            return;
    MW_PUSH(guesser->arena, guesses, value);
}

static void add_number(const mw_guesser *guesser, mw_value number)
{
    if (mw_is_null(&number))
        return;
    if (guesser->type != MW_INTEGER)
        add(guesser, mw_widen(&number, guesser->type));
    else if (number.digits == (int64_t)number.digits)
        add(guesser, mw_integer((int64_t)number.digits));
}

static void add_either_side(const mw_guesser *guesser, mw_value number, int places)
{
    add_number(guesser, mw_rounded(number, places, MW_HALF_AWAY));
    add_number(guesser, mw_rounded(number, places, MW_DOWNWARDS));
    add_number(guesser, mw_rounded(number, places, MW_UPWARDS));
}

/* The port behind the operand may have fewer places than the exact answer. Its present value shows how many. */
static void offer_number(const mw_guesser *guesser, mw_value number)
{
    if (guesser->type == MW_INTEGER) {
        add_either_side(guesser, number, 0);
        return;
    }
    add_number(guesser, guesser->type == MW_DOUBLE ? number : mw_rounded(number, MW_DECIMAL_DIGITS, MW_HALF_AWAY));
    add_either_side(guesser, number, guesser->present.type == MW_DECIMAL ? guesser->present.scale : CENTS);
}

static void offer_date(const mw_guesser *guesser, mw_date date)
{
    if (guesser->type == MW_DATETIME) {
        add(guesser, mw_date_value(date, MW_DATETIME));
        return;
    }
    add(guesser, mw_date_value((mw_date){.day = date.day}, MW_DATE));
    if (date.nanos && date.day < MW_LAST_DAY)
        add(guesser, mw_date_value((mw_date){.day = date.day + 1}, MW_DATE));
}

void mw_offer_text(const mw_guesser *guesser, mw_str text)
{
    if (!mw_type_has_bytes(guesser->type) || text.size > MW_LONGEST_GUESS ||
        (guesser->type == MW_STRING && mw_utf8_valid_size(text) != text.size))
        return;
    add(guesser, (mw_value){.type = guesser->type, .text = text.size ? text : mw_str_of("")});
}

void mw_offer(const mw_guesser *guesser, mw_value value)
{
    if (mw_type_has_bytes(value.type))
        mw_offer_text(guesser, value.text);
    else if (mw_type_is_numeric(value.type) && mw_type_is_numeric(guesser->type))
        offer_number(guesser, value);
    else if (mw_type_is_date(value.type) && mw_type_is_date(guesser->type))
        offer_date(guesser, value.date);
}

void mw_offer_null(const mw_guesser *guesser)
{
    add(guesser, mw_null());
}

void mw_offer_neighbours(const mw_guesser *guesser, mw_value value)
{
    for (int step = 1; step >= -1; step -= 2) {
        if (value.type == MW_STRING)
            mw_offer_text(guesser, mw_text_stepped(guesser->arena, value.text, step));
        else
            mw_offer(guesser, mw_stepped(value, step));
    }
}

mw_value mw_ordinary_value(mw_type type)
{
    enum { YEAR = 2024, MONTH = 3, DAY = 15 };
    if (mw_type_is_date(type))
        return mw_date_value((mw_date){.day = mw_day_number(YEAR, MONTH, DAY)}, type);
    if (mw_type_has_bytes(type))
        return (mw_value){.type = type, .text = mw_str_of("A")};
    mw_value one = mw_integer(1);
    return type == MW_NULL ? mw_null() : mw_widen(&one, type);
}

mw_value mw_operand_or_ordinary(const mw_guesser *guesser, size_t index)
{
    if (!mw_is_null(&guesser->operands[index]))
        return guesser->operands[index];
    return mw_ordinary_value(guesser->expr ? guesser->expr->operands[index]->type : guesser->type);
}

mw_str mw_text_operand(const mw_guesser *guesser, size_t index, const char *otherwise)
{
    bool is_given = index < guesser->count && guesser->operands[index].type == MW_STRING;
    return is_given ? mw_text_limited(guesser->operands[index].text) : mw_str_of(otherwise);
}

int64_t mw_whole_operand(const mw_guesser *guesser, size_t index, int64_t otherwise)
{
    bool is_given = index < guesser->count && mw_type_is_numeric(guesser->operands[index].type);
    return is_given ? mw_nearest_whole(&guesser->operands[index]) : otherwise;
}

mw_str mw_present_text(const mw_guesser *guesser)
{
    return mw_text_operand(guesser, guesser->index, "");
}

int64_t mw_nearest_whole(const mw_value *number)
{
    const double bound = 1e15;
    return llround(fmax(-bound, fmin(bound, mw_to_double(number))));
}

size_t mw_fixed_length(const mw_guesser *guesser)
{
    const mw_expr *operand = guesser->expr ? guesser->expr->operands[guesser->index] : NULL;
    if (!operand || operand->kind != MW_EXPR_CALL)
        return 0;
    const char *name = operand->function->name;
    size_t place = strcmp(name, "SUBSTR") == 0                              ? 2
                   : strcmp(name, "LPAD") == 0 || strcmp(name, "RPAD") == 0 ? 1
                                                                            : SIZE_MAX;
    const mw_value *length = place < operand->child_count ? operand->operands[place]->constant : NULL;
    bool is_known = length && length->type == MW_INTEGER && length->integer > 0 && length->integer <= MW_LONGEST_GUESS;
    return is_known ? (size_t)length->integer : 0;
}

static mw_value result_of_call(const mw_guesser *guesser, mw_call_fn *function, mw_call call)
{
    for (size_t i = 0; i < call.count; i++)
        if (mw_is_null(&call.args[i]))
            return mw_null();
    mw_eval eval = {.scratch = guesser->arena, .settings = guesser->settings};
    call.eval = &eval;
    mw_value result;
    mw_status status = function(&call, &result);
    mw_eval_free(&eval);
    return status == MW_OK ? result : mw_null();
}

mw_value mw_result_with(const mw_guesser *guesser, mw_value operand)
{
    const mw_expr *expr = guesser->expr;
    mw_value arguments[MW_MAX_PARAMS];
    for (size_t i = 0; i < guesser->count; i++)
        arguments[i] = i == guesser->index ? operand : mw_operand_or_ordinary(guesser, i);
    return result_of_call(
        guesser, expr->call,
        (mw_call){
            .args = arguments, .count = guesser->count, .prepared = expr->prepared, .type = expr->type, .node = expr});
}

mw_value mw_result_of(const mw_guesser *guesser, const char *function, const mw_value *arguments, size_t count)
{
    const mw_function *row = mw_function_find(mw_str_of(function), NULL);
    return result_of_call(guesser, row->call, (mw_call){.args = arguments, .count = count, .type = row->result});
}
